"""Links that no import makes: from a request to its route, and from a queue to the code that does the work.

They are worked out when asked for, from the declarations of routes that the index keeps.

links        what the rest of ``navigate`` asks. It loads the others only where they may have an answer.
table        every route, with its prefixes joined and its handler
file_routes  those that a file's path declares
constants    the text that a name stands for
fitting      which routes a request would reach
requests     the lines that ask for a route
deferred     the lines that queue a task, a job or a message
"""
