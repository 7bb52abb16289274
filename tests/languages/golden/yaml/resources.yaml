---
kind: Service
metadata:
  labels:
    name: other
  name: web
---
# Not a resource.
- name: Install packages
  apt:
    name: git
