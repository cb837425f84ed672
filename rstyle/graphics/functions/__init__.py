"""The functions of R's graphics and grDevices, and those of stats that serve plots. Each loads matplotlib to draw."""
