"""``survfit``: the survival curves of a Cox path, with their printout and plot."""
