{# The sensitive values that each class holds in another version of the table.
   In: census, members, combinations (of that version), sensitive (its domains). Out: class, q<position>, n. #}
select class{% for domain in sensitive %}, q{{ domain.at }}{% endfor %}, combination.n
from {{ combinations }} as combination
left join {{ census.profiles }} as profiles using ({% for domain in census.quasi %}q{{ domain.at }}{{ ", " if not loop.last }}{% endfor %})
join {{ members }} as members using (profile)
