{# Set the time zone of this connection alone. In: zone. #}
set session TimeZone = {{ zone | literal }}
