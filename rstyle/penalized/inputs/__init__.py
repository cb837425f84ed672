"""From a call's arguments to a checked problem: its data, its response and the solver's options."""
