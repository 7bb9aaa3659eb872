{# Keep other writers out from the last check until the commit. In: table. #}
lock table {{ table }} in share row exclusive mode
