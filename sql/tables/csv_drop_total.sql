{# A spreadsheet's last row of totals is no decision, though a sum of decisions could pass for one.
   Its first cell says "total", as that of no other row does. In: loaded. #}
delete from {{ loaded }}
where rowid = (select max(rowid) from {{ loaded }})
    and regexp_matches(c0, '(?i)^\s*((grand )?totals?|sum):?\s*$')
    and c0 not in (select c0 from {{ loaded }} where c0 is not null and rowid < (select max(rowid) from {{ loaded }}) and (c0 ilike '%total%' or c0 ilike '%sum%'))
