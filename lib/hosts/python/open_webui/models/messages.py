"""For channels, which Sluice lacks. Some filters import this module and leave it unused."""
