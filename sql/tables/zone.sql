{# The connection's time zone. Out: zone. #}
select current_setting('TimeZone') as zone
