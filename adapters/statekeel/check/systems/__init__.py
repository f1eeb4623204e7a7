"""How streams, their clients, a worker and the outside world act together under check."""
