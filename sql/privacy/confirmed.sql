{# In: cuts, failing (the sides of tried.sql that miss the requirement). Out: each class's best other cut. #}
with sound as (
    select * from {{ cuts }} as cut
    where not exists (select 1 from {{ failing }} as side where side.class >> 1 = cast(cut.class as bigint) * 128 + choice)
)
select sound.*
from sound
join (select class, min(choice) as choice from sound group by class) as best using (class, choice)
