{# What to write in the chosen rows. A cell is left alone if the row has the bit `held` in its column `word`.
   In: chosen, edits (rule_id, step, reason, place, new, word, held), fields, words (the names that `word` numbers).
   Out: the change table: step, row_id, place, old, new, reason. #}
select step, row_id, place,
    case place{% for field in fields %} when {{ field.position }} then old{{ field.position }}{% endfor %} end as old,
    new, reason
from {{ chosen }} join {{ edits }} using (rule_id)
where (case word{% for name in words %} when {{ loop.index0 }} then {{ name }}{% endfor %} end & held) = 0
