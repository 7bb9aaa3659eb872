"""Put what a command made where the user asked."""
