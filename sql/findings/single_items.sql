{# The rules about contexts of at most one item. In: rules. #}
select * from {{ rules }} where size <= 1
