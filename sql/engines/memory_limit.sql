{# Bound a connection of our own. #}
set memory_limit = {{ limit | literal }}
