"""The rules, one package per capability. Nothing here knows which platform it is on."""
