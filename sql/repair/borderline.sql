{# The first rows in the queue of each cell and decision.
   In: units, quotas (group_bits, adverse, amount, rule_id). Out: unit, amount, rule_id. #}
with queued as (
    select unit, n, rule_id,
        amount + n - sum(n) over (partition by group_bits, adverse order by unit rows unbounded preceding) as still_wanted
    from {{ units }} join {{ quotas }} using (group_bits, adverse)
)
select unit, cast(least(n, still_wanted) as bigint) as amount, rule_id from queued where still_wanted > 0
