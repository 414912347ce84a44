"""The parts of Open WebUI's package that filters import most, served by Sluice."""
