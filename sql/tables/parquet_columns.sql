{# In: paths. Out: column_name and column_type of each column that any of the files has. #}
describe select * from read_parquet([{{ paths | literal }}], union_by_name = true, hive_partitioning = false)
