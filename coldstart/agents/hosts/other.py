"""A client that we do not know. It gets the guidance, and its user the instructions."""

from coldstart.agents.hosts.host import Host


class Other(Host):
    name, title = "other", "any other; prints instructions"
    guidance_file = "coldstart.md"
    left_to_user = f"Add {guidance_file} to your client's rules, by reference or by pasting it."


HOST = Other()
