{# Settings for a transaction of our own, which end with it. A reader works on one snapshot. A writer
   must see what others have committed meanwhile. In: write. #}
set transaction isolation level {{ "read committed" if write else "repeatable read" }};
set local jit = off;
set local work_mem = '128MB'
