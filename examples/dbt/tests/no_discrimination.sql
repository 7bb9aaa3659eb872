-- An audit exported by dprevent. Each row that it returns is a finding.
-- It also returns each group that fails the four-fifths rule. It looks for no causes,
-- so `dprevent audit` can fail a table that passes here.
{% raw %}
WITH
-- The table, with its columns by position.
source AS (
SELECT
  0 AS row_id,
  "application_id" AS c0,
  "sex" AS c1,
  "origin" AS c2,
  "age" AS c3,
  "postcode" AS c4,
  "employment" AS c5,
  "income" AS c6,
  "credit_history" AS c7,
  "purpose" AS c8,
  "amount" AS c9,
  "loan" AS c10
FROM {% endraw %}{{ ref('loans_clean') }}{% raw %}
),

-- The rows that count as decisions, each with its groups, its decision and its weight.
decisions AS (
WITH readable AS (
  SELECT
    *,
    CAST(c10 AS TEXT) AS text_10,
    CAST(c1 AS TEXT) AS text_1,
    CAST(c2 AS TEXT) AS text_2,
    CASE WHEN ABS(TRY_CAST(CAST(c3 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c3 AS TEXT) AS DOUBLE) END AS number_3,
    CASE WHEN ABS(TRY_CAST(CAST(c4 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c4 AS TEXT) AS DOUBLE) END AS number_4,
    CAST(c5 AS TEXT) AS text_5,
    CASE WHEN ABS(TRY_CAST(CAST(c6 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c6 AS TEXT) AS DOUBLE) END AS number_6,
    CAST(c7 AS TEXT) AS text_7,
    CAST(c8 AS TEXT) AS text_8,
    CASE WHEN ABS(TRY_CAST(CAST(c9 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c9 AS TEXT) AS DOUBLE) END AS number_9
  FROM source
)
SELECT
  *,
  CAST(0 + CASE
    WHEN (
      NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
      AND (
        NOT REGEXP_MATCHES(
          LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
          '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
        )
      )
    )
    THEN 0
    ELSE 4611686018427387904
  END + CASE
    WHEN (
      NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
      AND (
        NOT REGEXP_MATCHES(
          LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
          '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
        )
      )
    )
    THEN 0
    ELSE 2305843009213693952
  END AS BIGINT) AS group_bits, /* A low bit for each protected condition that the row meets, and a high bit for each column */ /* that bars it from being a control row: its value is unknown, or is not the reference. */
  CASE
    WHEN (
      (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_10, '[^ -~]') THEN TRANSLATE(text_10, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_10 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('refused')
      )
    )
    THEN 1
    ELSE 0
  END AS adverse,
  1 AS weight
FROM readable
WHERE
  (
    NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_10, '[^ -~]') THEN TRANSLATE(text_10, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_10 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
    AND (
      NOT REGEXP_MATCHES(
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_10, '[^ -~]') THEN TRANSLATE(text_10, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_10 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
        '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
      )
    )
  )
),

-- Equal rows, folded. A key is what makes two cells one value, and a label is how it would be shown.
profiles AS (
WITH labelled AS (
  SELECT
    adverse,
    weight,
    group_bits AS barred_bits,
    CASE
      WHEN (
        number_3 < 34.0e0
      )
      THEN 'age<34'
      WHEN (
        number_3 >= 34.0e0 AND number_3 < 41.0e0
      )
      THEN 'age>=34 & age<41'
      WHEN (
        number_3 >= 41.0e0 AND number_3 < 50.0e0
      )
      THEN 'age>=41 & age<50'
      WHEN (
        number_3 >= 50.0e0
      )
      THEN 'age>=50'
      ELSE NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c3 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c3 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c3 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    END AS item_key_0,
    CASE WHEN (
      number_3 < 34.0e0
    ) THEN 'age<34' WHEN (
      number_3 >= 34.0e0 AND number_3 < 41.0e0
    ) THEN 'age>=34 & age<41' WHEN (
      number_3 >= 41.0e0 AND number_3 < 50.0e0
    ) THEN 'age>=41 & age<50' WHEN (
      number_3 >= 50.0e0
    ) THEN 'age>=50' ELSE 'age=' || REGEXP_REPLACE(TRIM(CAST(c3 AS TEXT)), '[.]0+$', '', 'g') END AS item_text_0,
    CASE
      WHEN (
        number_9 < 13100.0e0
      )
      THEN 'amount<13100'
      WHEN (
        number_9 >= 13100.0e0 AND number_9 < 25500.0e0
      )
      THEN 'amount>=13100 & amount<25500'
      WHEN (
        number_9 >= 25500.0e0 AND number_9 < 49500.0e0
      )
      THEN 'amount>=25500 & amount<49500'
      WHEN (
        number_9 >= 49500.0e0
      )
      THEN 'amount>=49500'
      ELSE NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c9 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c9 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c9 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    END AS item_key_1,
    CASE WHEN (
      number_9 < 13100.0e0
    ) THEN 'amount<13100' WHEN (
      number_9 >= 13100.0e0 AND number_9 < 25500.0e0
    ) THEN 'amount>=13100 & amount<25500' WHEN (
      number_9 >= 25500.0e0 AND number_9 < 49500.0e0
    ) THEN 'amount>=25500 & amount<49500' WHEN (
      number_9 >= 49500.0e0
    ) THEN 'amount>=49500' ELSE 'amount=' || REGEXP_REPLACE(TRIM(CAST(c9 AS TEXT)), '[.]0+$', '', 'g') END AS item_text_1,
    NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_7, '[^ -~]') THEN TRANSLATE(text_7, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_7 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '') AS item_key_2,
    'credit_history=' || TRIM(text_7) AS item_text_2,
    NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_5, '[^ -~]') THEN TRANSLATE(text_5, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_5 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '') AS item_key_3,
    'employment=' || TRIM(text_5) AS item_text_3,
    CASE
      WHEN (
        number_6 < 30900.0e0
      )
      THEN 'income<30900'
      WHEN (
        number_6 >= 30900.0e0 AND number_6 < 40400.0e0
      )
      THEN 'income>=30900 & income<40400'
      WHEN (
        number_6 >= 40400.0e0 AND number_6 < 52400.0e0
      )
      THEN 'income>=40400 & income<52400'
      WHEN (
        number_6 >= 52400.0e0
      )
      THEN 'income>=52400'
      ELSE NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c6 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c6 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c6 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    END AS item_key_4,
    CASE WHEN (
      number_6 < 30900.0e0
    ) THEN 'income<30900' WHEN (
      number_6 >= 30900.0e0 AND number_6 < 40400.0e0
    ) THEN 'income>=30900 & income<40400' WHEN (
      number_6 >= 40400.0e0 AND number_6 < 52400.0e0
    ) THEN 'income>=40400 & income<52400' WHEN (
      number_6 >= 52400.0e0
    ) THEN 'income>=52400' ELSE 'income=' || REGEXP_REPLACE(TRIM(CAST(c6 AS TEXT)), '[.]0+$', '', 'g') END AS item_text_4,
    COALESCE(
      CAST(number_4 AS TEXT),
      NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c4 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c4 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c4 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    ) AS item_key_5,
    'postcode=' || REGEXP_REPLACE(TRIM(CAST(c4 AS TEXT)), '[.]0+$', '', 'g') AS item_text_5,
    NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_8, '[^ -~]') THEN TRANSLATE(text_8, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_8 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '') AS item_key_6,
    'purpose=' || TRIM(text_8) AS item_text_6,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('minority')
      )
      THEN 'origin=minority'
    END AS group_key_0,
    'origin=minority' AS group_text_0,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('f', 'false')
      )
      THEN 'sex=F'
    END AS group_key_1,
    'sex=F' AS group_text_1
  FROM decisions
)
SELECT
  barred_bits,
  item_key_0,
  item_key_1,
  item_key_2,
  item_key_3,
  item_key_4,
  item_key_5,
  item_key_6,
  group_key_0,
  group_key_1,
  MIN(item_text_0) AS item_text_0,
  MIN(item_text_1) AS item_text_1,
  MIN(item_text_2) AS item_text_2,
  MIN(item_text_3) AS item_text_3,
  MIN(item_text_4) AS item_text_4,
  MIN(item_text_5) AS item_text_5,
  MIN(item_text_6) AS item_text_6,
  MIN(group_text_0) AS group_text_0,
  MIN(group_text_1) AS group_text_1,
  COUNT(*) AS n,
  CAST(SUM(adverse) AS BIGINT) AS c
FROM labelled
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- One label for each value. A column with a single value has no items.
itemized AS (
SELECT
  barred_bits + DENSE_RANK() OVER (ORDER BY group_key_0, group_key_1) AS group_bits,
  CASE WHEN item_key_0 IS NULL OR SUM(n) OVER (PARTITION BY item_key_0) = SUM(n) OVER () THEN '' ELSE MIN(item_text_0) OVER (PARTITION BY item_key_0) END AS item_label_0,
  CASE WHEN item_key_1 IS NULL OR SUM(n) OVER (PARTITION BY item_key_1) = SUM(n) OVER () THEN '' ELSE MIN(item_text_1) OVER (PARTITION BY item_key_1) END AS item_label_1,
  CASE WHEN item_key_2 IS NULL OR SUM(n) OVER (PARTITION BY item_key_2) = SUM(n) OVER () THEN '' ELSE MIN(item_text_2) OVER (PARTITION BY item_key_2) END AS item_label_2,
  CASE WHEN item_key_3 IS NULL OR SUM(n) OVER (PARTITION BY item_key_3) = SUM(n) OVER () THEN '' ELSE MIN(item_text_3) OVER (PARTITION BY item_key_3) END AS item_label_3,
  CASE WHEN item_key_4 IS NULL OR SUM(n) OVER (PARTITION BY item_key_4) = SUM(n) OVER () THEN '' ELSE MIN(item_text_4) OVER (PARTITION BY item_key_4) END AS item_label_4,
  CASE WHEN item_key_5 IS NULL OR SUM(n) OVER (PARTITION BY item_key_5) = SUM(n) OVER () THEN '' ELSE MIN(item_text_5) OVER (PARTITION BY item_key_5) END AS item_label_5,
  CASE WHEN item_key_6 IS NULL OR SUM(n) OVER (PARTITION BY item_key_6) = SUM(n) OVER () THEN '' ELSE MIN(item_text_6) OVER (PARTITION BY item_key_6) END AS item_label_6,
  CASE WHEN NOT group_key_0 IS NULL THEN MIN(group_text_0) OVER (PARTITION BY group_key_0) END AS group_label_0,
  CASE WHEN NOT group_key_1 IS NULL THEN MIN(group_text_1) OVER (PARTITION BY group_key_1) END AS group_label_1,
  n,
  c
FROM profiles
),

-- Which rows make up which group, and the support that a rule about it needs.
members AS (
WITH kinds_of_row AS (
  SELECT
    group_bits,
    group_label_0,
    group_label_1,
    SUM(n) AS n,
    SUM(SUM(n)) OVER () AS everyone
  FROM itemized
  GROUP BY
    1,
    2,
    3
), in_group AS (
  SELECT
    group_bits,
    n,
    everyone,
    CAST(2305843009213693952 AS BIGINT) AS barring,
    group_label_1 AS group_id
  FROM kinds_of_row
  UNION ALL
  SELECT
    group_bits,
    n,
    everyone,
    CAST(4611686018427387904 AS BIGINT) AS barring,
    group_label_0 AS group_id
  FROM kinds_of_row
  UNION ALL
  SELECT
    group_bits,
    n,
    everyone,
    CAST(6917529027641081856 AS BIGINT) AS barring,
    group_label_0 || ' & ' || group_label_1 AS group_id
  FROM kinds_of_row
), sized AS (
  SELECT
    group_bits,
    group_id,
    barring,
    GREATEST(20, CEIL(SUM(n) OVER (PARTITION BY group_id) / 50)) AS support
  FROM in_group
  WHERE
    NOT group_id IS NULL
)
SELECT
  *,
  support AS least_rows
FROM sized
),

-- Each profile, with the share of its group's support that one of its rows makes up.
state_0 AS (
SELECT
  item_label_0,
  item_label_1,
  item_label_2,
  item_label_3,
  item_label_4,
  item_label_5,
  item_label_6,
  itemized.group_bits,
  0 AS size,
  COALESCE(1e0 / least_support, 0) AS share,
  n,
  c
FROM itemized
LEFT JOIN (
  SELECT
    group_bits,
    MIN(support) AS least_support
  FROM members
  GROUP BY
    group_bits
) AS least_supports
  ON least_supports.group_bits = itemized.group_bits
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_1 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5) AS reach
  FROM state_0
)
SELECT
  item_label_0,
  item_label_1,
  item_label_2,
  item_label_3,
  item_label_4,
  CASE WHEN kept = 1 THEN item_label_5 ELSE '' END AS item_label_5,
  item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_5 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_2 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5, item_label_6) AS reach
  FROM state_1
)
SELECT
  item_label_0,
  item_label_1,
  item_label_2,
  item_label_3,
  item_label_4,
  item_label_5,
  CASE WHEN kept = 1 THEN item_label_6 ELSE '' END AS item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_6 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_3 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5, item_label_6, item_label_0) AS reach
  FROM state_2
)
SELECT
  CASE WHEN kept = 1 THEN item_label_0 ELSE '' END AS item_label_0,
  item_label_1,
  item_label_2,
  item_label_3,
  item_label_4,
  item_label_5,
  item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_0 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_4 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5, item_label_6, item_label_0, item_label_1) AS reach
  FROM state_3
)
SELECT
  item_label_0,
  CASE WHEN kept = 1 THEN item_label_1 ELSE '' END AS item_label_1,
  item_label_2,
  item_label_3,
  item_label_4,
  item_label_5,
  item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_1 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_5 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5, item_label_6, item_label_0, item_label_1, item_label_4) AS reach
  FROM state_4
)
SELECT
  item_label_0,
  item_label_1,
  item_label_2,
  item_label_3,
  CASE WHEN kept = 1 THEN item_label_4 ELSE '' END AS item_label_4,
  item_label_5,
  item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_4 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_6 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5, item_label_6, item_label_0, item_label_1, item_label_4, item_label_3) AS reach
  FROM state_5
)
SELECT
  item_label_0,
  item_label_1,
  item_label_2,
  CASE WHEN kept = 1 THEN item_label_3 ELSE '' END AS item_label_3,
  item_label_4,
  item_label_5,
  item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_3 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each row goes on without one column's item, and also with it if that context could reach some support.
state_7 AS (
WITH reached AS (
  SELECT
    *,
    SUM(n * share) OVER (PARTITION BY item_label_5, item_label_6, item_label_0, item_label_1, item_label_4, item_label_3, item_label_2) AS reach
  FROM state_6
)
SELECT
  item_label_0,
  item_label_1,
  CASE WHEN kept = 1 THEN item_label_2 ELSE '' END AS item_label_2,
  item_label_3,
  item_label_4,
  item_label_5,
  item_label_6,
  group_bits,
  size + kept AS size,
  share,
  CAST(SUM(n) AS BIGINT) AS n,
  CAST(SUM(c) AS BIGINT) AS c
FROM reached
JOIN (
  SELECT
    0 AS kept
  UNION ALL
  SELECT
    1
) AS choices
  ON kept = 0 OR item_label_2 <> '' AND size < 2 AND reach > 0.999999e0
GROUP BY
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10
),

-- Each pair of a group and a context that was counted, with the counts of the group, of the whole context
-- and of the control rows: n (rows), c (adverse rows), wn and wc (their weights), and ww (the squared weights).
rules AS (
WITH contexts AS (
  /* A row that has any of a group's barring bits is none of its control rows. */
  SELECT
    item_label_0,
    item_label_1,
    item_label_2,
    item_label_3,
    item_label_4,
    item_label_5,
    item_label_6,
    barring,
    CAST(SUM(n) AS BIGINT) AS context_n,
    CAST(COALESCE(SUM(n) FILTER(WHERE
      (
        group_bits & barring
      ) = 0), 0) AS BIGINT) AS unbarred_n,
    CAST(SUM(c) AS BIGINT) AS context_c,
    CAST(COALESCE(SUM(c) FILTER(WHERE
      (
        group_bits & barring
      ) = 0), 0) AS BIGINT) AS unbarred_c
  FROM state_7
  CROSS JOIN (
    SELECT DISTINCT
      barring
    FROM members
  ) AS barrings
  GROUP BY
    item_label_0,
    item_label_1,
    item_label_2,
    item_label_3,
    item_label_4,
    item_label_5,
    item_label_6,
    barring
), in_groups AS (
  SELECT
    item_label_0,
    item_label_1,
    item_label_2,
    item_label_3,
    item_label_4,
    item_label_5,
    item_label_6,
    group_id,
    barring,
    support,
    least_rows,
    (
      0 + CASE WHEN item_label_0 = '' THEN 0 ELSE 1 END + CASE WHEN item_label_1 = '' THEN 0 ELSE 1 END + CASE WHEN item_label_2 = '' THEN 0 ELSE 1 END + CASE WHEN item_label_3 = '' THEN 0 ELSE 1 END + CASE WHEN item_label_4 = '' THEN 0 ELSE 1 END + CASE WHEN item_label_5 = '' THEN 0 ELSE 1 END + CASE WHEN item_label_6 = '' THEN 0 ELSE 1 END
    ) AS size,
    CAST(SUM(n) AS BIGINT) AS group_n,
    CAST(COALESCE(SUM(n) FILTER(WHERE
      (
        group_bits & barring
      ) = 0), 0) AS BIGINT) AS unbarred_group_n,
    CAST(SUM(c) AS BIGINT) AS group_c,
    CAST(COALESCE(SUM(c) FILTER(WHERE
      (
        group_bits & barring
      ) = 0), 0) AS BIGINT) AS unbarred_group_c
  FROM state_7
  JOIN members
    USING (group_bits)
  GROUP BY
    item_label_0,
    item_label_1,
    item_label_2,
    item_label_3,
    item_label_4,
    item_label_5,
    item_label_6,
    group_id,
    barring,
    support,
    least_rows
), pairs AS (
  SELECT
    *,
    size <= 2 AND (
      group_n >= support OR size = 0
    ) AS tested
  FROM in_groups
  WHERE
    group_n >= least_rows OR size = 0
), lengths AS (
  SELECT
    size,
    GREATEST(1, COUNT(*) FILTER(WHERE
      tested)) AS tests
  FROM pairs
  GROUP BY
    size
)
SELECT
  group_id,
  support,
  item_label_0 AS context_0,
  item_label_1 AS context_1,
  item_label_2 AS context_2,
  item_label_3 AS context_3,
  item_label_4 AS context_4,
  item_label_5 AS context_5,
  item_label_6 AS context_6,
  size,
  tested OR size = 0 AS tested,
  tests,
  pairs.group_n AS group_n,
  contexts.context_n AS context_n,
  unbarred_n - unbarred_group_n AS control_n,
  pairs.group_c AS group_c,
  contexts.context_c AS context_c,
  unbarred_c - unbarred_group_c AS control_c,
  pairs.group_n AS group_wn,
  contexts.context_n AS context_wn,
  unbarred_n - unbarred_group_n AS control_wn,
  pairs.group_c AS group_wc,
  contexts.context_c AS context_wc,
  unbarred_c - unbarred_group_c AS control_wc,
  pairs.group_n AS group_ww,
  contexts.context_n AS context_ww,
  unbarred_n - unbarred_group_n AS control_ww
FROM pairs
JOIN contexts
  USING (item_label_0, item_label_1, item_label_2, item_label_3, item_label_4, item_label_5, item_label_6, barring)
JOIN lengths
  USING (size)
),

-- Every frequent rule that is past alpha, direct and indirect.
findings AS (
WITH rated AS (
  SELECT
    *,
    group_wc AS group_rate_c,
    group_wn AS group_rate_n,
    control_wc AS control_rate_c,
    control_wn AS control_rate_n,
    context.context_wc AS context_rate_c,
    context.context_wn AS context_rate_n,
    group_wc * COALESCE(CAST(group_wn AS DOUBLE) / NULLIF(GREATEST(group_ww, 0), 0), 0) AS group_adverse,
    (
      group_wn - group_wc
    ) * COALESCE(CAST(group_wn AS DOUBLE) / NULLIF(GREATEST(group_ww, 0), 0), 0) AS group_favourable,
    control_wc * COALESCE(CAST(control_wn AS DOUBLE) / NULLIF(GREATEST(control_ww, 0), 0), 0) AS control_adverse,
    (
      control_wn - control_wc
    ) * COALESCE(CAST(control_wn AS DOUBLE) / NULLIF(GREATEST(control_ww, 0), 0), 0) AS control_favourable
  FROM rules AS context
  WHERE
    tested
), suspects /* elb never exceeds the measure itself, so only these pairs can have a finding of either kind. */ AS MATERIALIZED (
  SELECT
    *,
    CASE
      WHEN group_adverse * control_favourable > group_favourable * control_adverse
      THEN (
        (
          group_adverse + group_favourable + 0.5e0
        ) * LN(group_adverse + group_favourable + 1) - (
          group_adverse + group_favourable + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            group_adverse + group_favourable + 1
          )
        ) - 1 / (
          360 * POWER(group_adverse + group_favourable + 1, 3)
        ) + 1 / (
          1260 * POWER(group_adverse + group_favourable + 1, 5)
        )
      ) + (
        (
          control_adverse + control_favourable + 0.5e0
        ) * LN(control_adverse + control_favourable + 1) - (
          control_adverse + control_favourable + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            control_adverse + control_favourable + 1
          )
        ) - 1 / (
          360 * POWER(control_adverse + control_favourable + 1, 3)
        ) + 1 / (
          1260 * POWER(control_adverse + control_favourable + 1, 5)
        )
      ) + (
        (
          group_adverse + control_adverse + 0.5e0
        ) * LN(group_adverse + control_adverse + 1) - (
          group_adverse + control_adverse + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            group_adverse + control_adverse + 1
          )
        ) - 1 / (
          360 * POWER(group_adverse + control_adverse + 1, 3)
        ) + 1 / (
          1260 * POWER(group_adverse + control_adverse + 1, 5)
        )
      ) + (
        (
          group_favourable + control_favourable + 0.5e0
        ) * LN(group_favourable + control_favourable + 1) - (
          group_favourable + control_favourable + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            group_favourable + control_favourable + 1
          )
        ) - 1 / (
          360 * POWER(group_favourable + control_favourable + 1, 3)
        ) + 1 / (
          1260 * POWER(group_favourable + control_favourable + 1, 5)
        )
      ) - (
        (
          group_adverse + group_favourable + control_adverse + control_favourable + 0.5e0
        ) * LN(group_adverse + group_favourable + control_adverse + control_favourable + 1) - (
          group_adverse + group_favourable + control_adverse + control_favourable + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            group_adverse + group_favourable + control_adverse + control_favourable + 1
          )
        ) - 1 / (
          360 * POWER(group_adverse + group_favourable + control_adverse + control_favourable + 1, 3)
        ) + 1 / (
          1260 * POWER(group_adverse + group_favourable + control_adverse + control_favourable + 1, 5)
        )
      ) - (
        (
          group_adverse + 0.5e0
        ) * LN(group_adverse + 1) - (
          group_adverse + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            group_adverse + 1
          )
        ) - 1 / (
          360 * POWER(group_adverse + 1, 3)
        ) + 1 / (
          1260 * POWER(group_adverse + 1, 5)
        )
      ) - (
        (
          group_favourable + 0.5e0
        ) * LN(group_favourable + 1) - (
          group_favourable + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            group_favourable + 1
          )
        ) - 1 / (
          360 * POWER(group_favourable + 1, 3)
        ) + 1 / (
          1260 * POWER(group_favourable + 1, 5)
        )
      ) - (
        (
          control_adverse + 0.5e0
        ) * LN(control_adverse + 1) - (
          control_adverse + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            control_adverse + 1
          )
        ) - 1 / (
          360 * POWER(control_adverse + 1, 3)
        ) + 1 / (
          1260 * POWER(control_adverse + 1, 5)
        )
      ) - (
        (
          control_favourable + 0.5e0
        ) * LN(control_favourable + 1) - (
          control_favourable + 1
        ) + 0.9189385332046727e0 + 1 / (
          12 * (
            control_favourable + 1
          )
        ) - 1 / (
          360 * POWER(control_favourable + 1, 3)
        ) + 1 / (
          1260 * POWER(control_favourable + 1, 5)
        )
      ) - LN(1 - group_favourable * control_adverse / (
        (
          group_adverse + 1
        ) * (
          control_favourable + 1
        )
      )) <= LN(0.0125e0 / POWER(2e0, size + 1) / tests)
      ELSE FALSE
    END AS significant,
    '' AS anchor_0,
    '' AS anchor_1,
    '' AS anchor_2,
    '' AS anchor_3,
    '' AS anchor_4,
    '' AS anchor_5,
    '' AS anchor_6,
    group_rate_c - CAST((
      (
        (
          CAST(group_rate_c AS DECIMAL(38, 0)) * CAST(context_rate_n AS DECIMAL(38, 0))
        ) * 5
      ) - (
        (
          CAST(group_rate_n AS DECIMAL(38, 0)) * CAST(context_rate_c AS DECIMAL(38, 0))
        ) * 6
      )
    ) AS DOUBLE) / NULLIF(
      CAST((
        (
          (
            (
              CAST(group_rate_c AS DECIMAL(38, 0)) * CAST(context_rate_n AS DECIMAL(38, 0))
            ) * 5
          ) - (
            (
              CAST(group_rate_n AS DECIMAL(38, 0)) * CAST(context_rate_c AS DECIMAL(38, 0))
            ) * 6
          )
        ) - (
          (
            (
              (
                CAST(group_rate_c AS DECIMAL(38, 0)) - 1
              ) * CAST(context_rate_n AS DECIMAL(38, 0))
            ) * 5
          ) - (
            (
              CAST(group_rate_n AS DECIMAL(38, 0)) * CAST(context_rate_c AS DECIMAL(38, 0))
            ) * 6
          )
        )
      ) AS DOUBLE),
      0
    ) - 1 AS needed
  FROM rated
  WHERE
    (
      group_rate_c > 0 AND context_rate_n > 0 AND (
        (
          (
            CAST(group_rate_c AS DECIMAL(38, 0)) * CAST(context_rate_n AS DECIMAL(38, 0))
          ) * 5
        ) - (
          (
            CAST(group_rate_n AS DECIMAL(38, 0)) * CAST(context_rate_c AS DECIMAL(38, 0))
          ) * 6
        )
      ) >= 0
    )
), lowest AS (
  SELECT
    group_id,
    MIN(needed / group_rate_n) AS needed_rate
  FROM suspects
  GROUP BY
    group_id
), premises /* The frequent premises whose bound could reach the adverse rows that some suspect needs. */ AS (
  SELECT
    premise.*,
    (
      premise.group_wn + premise.context_wc - premise.context_wn
    ) AS bound
  FROM rules AS premise
  JOIN lowest
    USING (group_id)
  WHERE
    tested AND group_n >= support AND (
      premise.group_wn + premise.context_wc - premise.context_wn
    ) > GREATEST(0, needed_rate * group_wn) AND CAST(context_wc AS DECIMAL(38, 0)) * 1 >= CAST(context_wn AS DECIMAL(38, 0)) * 0
), anchored /* A premise holds a context only if it holds that context's anchor, which makes the join a hash join. */ AS (
  SELECT
    premises.*,
    anchor_0,
    anchor_1,
    anchor_2,
    anchor_3,
    anchor_4,
    anchor_5,
    anchor_6
  FROM premises
  JOIN (
    SELECT DISTINCT
      anchor_0,
      anchor_1,
      anchor_2,
      anchor_3,
      anchor_4,
      anchor_5,
      anchor_6
    FROM suspects
  ) AS anchors
    ON anchor_0 IN ('', context_0) AND anchor_1 IN ('', context_1) AND anchor_2 IN ('', context_2) AND anchor_3 IN ('', context_3) AND anchor_4 IN ('', context_4) AND anchor_5 IN ('', context_5) AND anchor_6 IN ('', context_6)
), candidates AS (
  SELECT
    context.group_id,
    CASE WHEN context.size = context.size THEN 'direct' ELSE 'indirect' END AS kind,
    context.context_0 AS context_0,
    context.context_1 AS context_1,
    context.context_2 AS context_2,
    context.context_3 AS context_3,
    context.context_4 AS context_4,
    context.context_5 AS context_5,
    context.context_6 AS context_6,
    context.context_0 AS premise_0,
    context.context_1 AS premise_1,
    context.context_2 AS premise_2,
    context.context_3 AS premise_3,
    context.context_4 AS premise_4,
    context.context_5 AS premise_5,
    context.context_6 AS premise_6,
    context.size,
    context.size AS premise_size,
    context.context_n,
    context.context_c,
    context.context_n AS premise_n,
    context.context_c AS premise_c,
    context.group_n,
    context.group_c,
    context.group_n AS group_in_premise,
    context.context_n AS premise_rows,
    context.group_n AS group_in_context,
    1 AS scale,
    CASE WHEN context.size = context.size THEN context.group_wc ELSE (
      context.group_wn + context.context_wc - context.context_wn
    ) END AS group_rate_c,
    context.group_wn AS group_rate_n,
    context.context_wc AS context_rate_c,
    context.context_wn AS context_rate_n,
    1 * (
      context.group_wc + context.control_wc
    ) - CASE WHEN context.size = context.size THEN context.group_wc ELSE (
      context.group_wn + context.context_wc - context.context_wn
    ) END AS control_rate_c,
    1 * (
      context.group_wn + context.control_wn
    ) - context.group_wn AS control_rate_n,
    significant,
    group_adverse,
    group_favourable,
    control_adverse,
    control_favourable
  FROM suspects AS context
  WHERE
    (
      group_n >= support OR size = 0
    ) AND CAST(group_wc AS DECIMAL(38, 0)) * 1 >= CAST(group_wn AS DECIMAL(38, 0)) * 0
  UNION ALL
  SELECT
    context.group_id,
    CASE WHEN premise.size = context.size THEN 'direct' ELSE 'indirect' END AS kind,
    context.context_0 AS context_0,
    context.context_1 AS context_1,
    context.context_2 AS context_2,
    context.context_3 AS context_3,
    context.context_4 AS context_4,
    context.context_5 AS context_5,
    context.context_6 AS context_6,
    premise.context_0 AS premise_0,
    premise.context_1 AS premise_1,
    premise.context_2 AS premise_2,
    premise.context_3 AS premise_3,
    premise.context_4 AS premise_4,
    premise.context_5 AS premise_5,
    premise.context_6 AS premise_6,
    context.size,
    premise.size AS premise_size,
    context.context_n,
    context.context_c,
    premise.context_n AS premise_n,
    premise.context_c AS premise_c,
    context.group_n,
    context.group_c,
    premise.group_n AS group_in_premise,
    premise.context_n AS premise_rows,
    context.group_n AS group_in_context,
    1 AS scale,
    CASE WHEN premise.size = context.size THEN context.group_wc ELSE (
      premise.group_wn + premise.context_wc - premise.context_wn
    ) END AS group_rate_c,
    context.group_wn AS group_rate_n,
    context.context_wc AS context_rate_c,
    context.context_wn AS context_rate_n,
    1 * (
      context.group_wc + context.control_wc
    ) - CASE WHEN premise.size = context.size THEN context.group_wc ELSE (
      premise.group_wn + premise.context_wc - premise.context_wn
    ) END AS control_rate_c,
    1 * (
      context.group_wn + context.control_wn
    ) - context.group_wn AS control_rate_n,
    significant,
    group_adverse,
    group_favourable,
    control_adverse,
    control_favourable
  FROM suspects AS context
  JOIN anchored AS premise
    ON premise.group_id = context.group_id
    AND context.anchor_0 = premise.anchor_0
    AND context.anchor_1 = premise.anchor_1
    AND context.anchor_2 = premise.anchor_2
    AND context.anchor_3 = premise.anchor_3
    AND context.anchor_4 = premise.anchor_4
    AND context.anchor_5 = premise.anchor_5
    AND context.anchor_6 = premise.anchor_6
    AND context.context_0 IN ('', premise.context_0)
    AND context.context_1 IN ('', premise.context_1)
    AND context.context_2 IN ('', premise.context_2)
    AND context.context_3 IN ('', premise.context_3)
    AND context.context_4 IN ('', premise.context_4)
    AND context.context_5 IN ('', premise.context_5)
    AND context.context_6 IN ('', premise.context_6)
    AND premise.bound >= context.needed
    AND premise.size > context.size
)
SELECT
  *,
  significant OR FALSE AS counted
FROM candidates
WHERE
  (
    group_rate_c > 0 AND context_rate_n > 0 AND (
      (
        (
          CAST(group_rate_c AS DECIMAL(38, 0)) * CAST(context_rate_n AS DECIMAL(38, 0))
        ) * 5
      ) - (
        (
          CAST(group_rate_n AS DECIMAL(38, 0)) * CAST(context_rate_c AS DECIMAL(38, 0))
        ) * 6
      )
    ) >= 0
  )
),

-- Findings as users read them, those that affect most people first.
described AS (
WITH measured AS (
  SELECT
    *,
    CASE
      WHEN has_interval
      THEN 1 / (
        CAST(group_rate_n AS DOUBLE) / context_rate_n + (
          1 - CAST(group_rate_n AS DOUBLE) / context_rate_n
        ) / (
          (
            group_adverse + half
          ) / (
            (
              group_adverse + half
            ) + (
              group_favourable + half
            )
          ) / (
            (
              control_adverse + half
            ) / (
              (
                control_adverse + half
              ) + (
                control_favourable + half
              )
            )
          ) * EXP(-1.959963984540054e0 * SQRT((
            group_favourable + half
          ) / (
            group_adverse + half
          ) / (
            (
              group_adverse + half
            ) + (
              group_favourable + half
            )
          ) + (
            control_favourable + half
          ) / (
            control_adverse + half
          ) / (
            (
              control_adverse + half
            ) + (
              control_favourable + half
            )
          )))
        )
      )
    END AS low,
    CASE
      WHEN has_interval
      THEN 1 / (
        CAST(group_rate_n AS DOUBLE) / context_rate_n + (
          1 - CAST(group_rate_n AS DOUBLE) / context_rate_n
        ) / (
          (
            group_adverse + half
          ) / (
            (
              group_adverse + half
            ) + (
              group_favourable + half
            )
          ) / (
            (
              control_adverse + half
            ) / (
              (
                control_adverse + half
              ) + (
                control_favourable + half
              )
            )
          ) * EXP(1.959963984540054e0 * SQRT((
            group_favourable + half
          ) / (
            group_adverse + half
          ) / (
            (
              group_adverse + half
            ) + (
              group_favourable + half
            )
          ) + (
            control_favourable + half
          ) / (
            control_adverse + half
          ) / (
            (
              control_adverse + half
            ) + (
              control_favourable + half
            )
          )))
        )
      )
    END AS high
  FROM (
    SELECT
      *,
      kind = 'direct' AND group_adverse + group_favourable > 0 AND control_adverse + control_favourable > 0 AS has_interval,
      CASE WHEN LEAST(group_adverse, group_favourable, control_adverse, control_favourable) = 0 THEN 0.5e0 ELSE 0 END AS half
    FROM findings
  ) AS with_halves
)
SELECT
  kind,
  group_id AS "group",
  CONCAT_WS(' & ', CAST(NULL AS TEXT), NULLIF(context_0, ''), NULLIF(context_1, ''), NULLIF(context_2, ''), NULLIF(context_3, ''), NULLIF(context_4, ''), NULLIF(context_5, ''), NULLIF(context_6, '')) AS context,
  CONCAT_WS(' & ', CAST(NULL AS TEXT), NULLIF(premise_0, context_0), NULLIF(premise_1, context_1), NULLIF(premise_2, context_2), NULLIF(premise_3, context_3), NULLIF(premise_4, context_4), NULLIF(premise_5, context_5), NULLIF(premise_6, context_6)) AS proxy,
  COALESCE((
    CAST(group_rate_c AS DOUBLE) * CAST(context_rate_n AS DOUBLE)
  ) / NULLIF((
    CAST(group_rate_n AS DOUBLE) * CAST(context_rate_c AS DOUBLE)
  ), 0), CAST('Infinity' AS DOUBLE)) AS "value",
  group_n AS group_rows,
  group_c AS group_adverse,
  context_n AS context_rows,
  context_c AS context_adverse,
  significant,
  low,
  high,
  CASE WHEN kind = 'indirect' THEN premise_n END AS proxy_rows,
  CASE WHEN kind = 'indirect' THEN premise_c END AS proxy_adverse,
  CAST(control_rate_c AS DOUBLE) / NULLIF(control_rate_n, 0) AS control_rate,
  FLOOR(0.5e0 + 10 * group_n * (
    CAST(group_rate_c AS DOUBLE) / CAST(group_rate_n AS DOUBLE) - CAST(context_rate_c AS DOUBLE) / CAST(context_rate_n AS DOUBLE)
  )) / 10 AS affected,
  CAST(NULL AS TEXT) AS explained_by,
  CASE WHEN counted THEN CASE WHEN FALSE THEN CAST(NULL AS TEXT) END END AS cause
FROM measured
WHERE
  counted
ORDER BY
  affected DESC,
  premise_size,
  kind,
  "group",
  context,
  proxy
),

-- With values that were recoded or lost there would be no findings, and a test would pass. So look for that.
problems AS (
SELECT
  CASE
    WHEN COALESCE(SUM(adverse), 0) = 0
    THEN 'dprevent: no decision is adverse'
    WHEN SUM(adverse) = COUNT(*)
    THEN 'dprevent: every decision is adverse'
    WHEN COUNT(
      CASE
        WHEN (
          LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('minority')
        )
        THEN 1
      END
    ) = 0
    THEN 'dprevent: no row has origin=minority'
    WHEN COUNT(
      CASE
        WHEN (
          LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('f', 'false')
        )
        THEN 1
      END
    ) = 0
    THEN 'dprevent: no row has sex=F'
  END AS problem
FROM decisions
UNION ALL
SELECT
  CASE WHEN COUNT(*) = 0 THEN 'dprevent: there is no row in any protected group' END
FROM members
),

-- The counts of each category: a value, a range or a combination. Rows that are in none have a null key.
categories AS (
WITH labelled AS (
  SELECT
    adverse,
    weight,
    group_bits AS barred_bits,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('minority')
      )
      THEN 'origin=minority'
      WHEN (
        NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
        AND (
          NOT REGEXP_MATCHES(
            LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
            '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
          )
        )
      )
      THEN NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '')
    END AS key_0,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_2, '[^ -~]') THEN TRANSLATE(text_2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('minority')
      )
      THEN 'origin=minority'
    END AS label_0,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('f', 'false')
      )
      THEN 'sex=F'
      WHEN (
        NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
        AND (
          NOT REGEXP_MATCHES(
            LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
            '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
          )
        )
      )
      THEN NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '')
    END AS key_1,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(text_1, '[^ -~]') THEN TRANSLATE(text_1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE text_1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('f', 'false')
      )
      THEN 'sex=F'
    END AS label_1
  FROM decisions
), kinds_of_row AS (
  SELECT
    barred_bits,
    key_0,
    key_1,
    MIN(label_0) AS label_0,
    MIN(label_1) AS label_1,
    COUNT(*) AS n,
    CAST(SUM(adverse) AS BIGINT) AS c
  FROM labelled
  GROUP BY
    1,
    2,
    3
), families AS (
  SELECT
    0 AS family,
    CAST(2305843009213693952 AS BIGINT) AS barring,
    TRUE AS goes_by_highest,
    FALSE AS is_combination
  UNION ALL
  SELECT
    1 AS family,
    CAST(4611686018427387904 AS BIGINT) AS barring,
    TRUE AS goes_by_highest,
    FALSE AS is_combination
  UNION ALL
  SELECT
    2 AS family,
    CAST(6917529027641081856 AS BIGINT) AS barring,
    TRUE AS goes_by_highest,
    TRUE AS is_combination
), in_families AS (
  SELECT
    family,
    is_combination,
    (
      barred_bits & barring
    ) = 0 AS is_unbarred,
    n,
    c,
    CASE family WHEN 0 THEN key_1 WHEN 1 THEN key_0 WHEN 2 THEN key_0 || CHR(31) || key_1 END AS category,
    CASE family WHEN 0 THEN label_1 WHEN 1 THEN label_0 WHEN 2 THEN label_0 || ' & ' || label_1 END AS label, /* Only a protected group has a label. */
    goes_by_highest /* In a column that has a reference, nothing else is compared with. */ AND CASE family WHEN 0 THEN TRUE WHEN 1 THEN TRUE WHEN 2 THEN TRUE END AS may_be_highest
  FROM kinds_of_row
  CROSS JOIN families
)
SELECT
  family,
  is_combination,
  category,
  MIN(label) AS label,
  BOOL_AND(CAST(may_be_highest AS BOOLEAN)) AS may_be_highest,
  CAST(SUM(n) AS BIGINT) AS group_n,
  CAST(COALESCE(SUM(n) FILTER(WHERE
    is_unbarred), 0) AS BIGINT) AS unbarred_n,
  CAST(SUM(c) AS BIGINT) AS group_c,
  CAST(COALESCE(SUM(c) FILTER(WHERE
    is_unbarred), 0) AS BIGINT) AS unbarred_c,
  CAST(SUM(n) AS BIGINT) AS group_wn,
  CAST(COALESCE(SUM(n) FILTER(WHERE
    is_unbarred), 0) AS BIGINT) AS unbarred_wn,
  CAST(SUM(c) AS BIGINT) AS group_wc,
  CAST(COALESCE(SUM(c) FILTER(WHERE
    is_unbarred), 0) AS BIGINT) AS unbarred_wc,
  CAST(SUM(n) AS BIGINT) AS group_ww,
  CAST(COALESCE(SUM(n) FILTER(WHERE
    is_unbarred), 0) AS BIGINT) AS unbarred_ww
FROM in_families
GROUP BY
  family,
  is_combination,
  category
),

-- Each group against the highest category of its family, or else against its control rows.
compared AS (
WITH sized AS (
  SELECT
    *,
    SUM(group_n) OVER (PARTITION BY family) AS context_n,
    SUM(group_c) OVER (PARTITION BY family) AS context_c,
    CASE WHEN may_be_highest AND NOT category IS NULL AND group_wn > 0 AND group_n * 50 >= SUM(group_n) OVER (PARTITION BY family) * 1 THEN 1 ELSE 0 END AS is_candidate,
    CAST(group_wn - group_wc AS DOUBLE) / NULLIF(group_wn, 0) AS selection_rate
  FROM categories
), matched AS (
  SELECT
    *,
    SUM(is_candidate) OVER (PARTITION BY family) AS candidates,
    SUM(CASE WHEN label IS NULL THEN 0 ELSE is_candidate END) OVER (PARTITION BY family) AS protected_candidates,
    CASE WHEN SUM(is_candidate) OVER (PARTITION BY family) > 0 THEN FIRST_VALUE(group_n) OVER (PARTITION BY family ORDER BY is_candidate DESC, selection_rate DESC, group_n DESC) ELSE SUM(unbarred_n) OVER (PARTITION BY family) - unbarred_n END AS control_n,
    CASE WHEN SUM(is_candidate) OVER (PARTITION BY family) > 0 THEN FIRST_VALUE(group_c) OVER (PARTITION BY family ORDER BY is_candidate DESC, selection_rate DESC, group_n DESC) ELSE SUM(unbarred_c) OVER (PARTITION BY family) - unbarred_c END AS control_c,
    CASE WHEN SUM(is_candidate) OVER (PARTITION BY family) > 0 THEN FIRST_VALUE(group_wn) OVER (PARTITION BY family ORDER BY is_candidate DESC, selection_rate DESC, group_n DESC) ELSE SUM(unbarred_wn) OVER (PARTITION BY family) - unbarred_wn END AS control_wn,
    CASE WHEN SUM(is_candidate) OVER (PARTITION BY family) > 0 THEN FIRST_VALUE(group_wc) OVER (PARTITION BY family ORDER BY is_candidate DESC, selection_rate DESC, group_n DESC) ELSE SUM(unbarred_wc) OVER (PARTITION BY family) - unbarred_wc END AS control_wc,
    CASE WHEN SUM(is_candidate) OVER (PARTITION BY family) > 0 THEN FIRST_VALUE(group_ww) OVER (PARTITION BY family ORDER BY is_candidate DESC, selection_rate DESC, group_n DESC) ELSE SUM(unbarred_ww) OVER (PARTITION BY family) - unbarred_ww END AS control_ww
  FROM sized
), paired /* The pairs that a group could have been in. A pair of two groups counts half for each. */ AS (
  SELECT
    *,
    CASE WHEN candidates = 0 THEN 1e0 ELSE candidates - is_candidate * (
      protected_candidates + 1
    ) / 2e0 END AS pairs
  FROM matched
  WHERE
    NOT label IS NULL AND group_wn > 0 AND control_wn > 0
)
SELECT
  *,
  group_wc * COALESCE(CAST(group_wn AS DOUBLE) / NULLIF(GREATEST(group_ww, 0), 0), 0) AS group_adverse,
  (
    group_wn - group_wc
  ) * COALESCE(CAST(group_wn AS DOUBLE) / NULLIF(GREATEST(group_ww, 0), 0), 0) AS group_favourable,
  control_wc * COALESCE(CAST(control_wn AS DOUBLE) / NULLIF(GREATEST(control_ww, 0), 0), 0) AS control_adverse,
  (
    control_wn - control_wc
  ) * COALESCE(CAST(control_wn AS DOUBLE) / NULLIF(GREATEST(control_ww, 0), 0), 0) AS control_favourable,
  0.025e0 / GREATEST(1, SUM(pairs) OVER (PARTITION BY is_combination)) * CASE WHEN is_combination THEN 0.1e0 WHEN SUM(CASE WHEN is_combination THEN pairs ELSE 0 END) OVER () > 0 THEN 1 - 0.1e0 ELSE 1 END AS level
FROM paired
),

-- The groups under the threshold whose two-sided p, by Fisher's exact test, is within the level.
failing AS (
WITH under_threshold AS (
  SELECT
    label,
    level,
    group_n,
    group_c,
    context_n,
    context_c,
    selection_rate,
    CAST(control_wn - control_wc AS DOUBLE) / control_wn AS control_selection_rate,
    CAST(group_wn - group_wc + control_wn - control_wc AS DOUBLE) / (
      group_wn + control_wn
    ) AS joint_rate,
    FLOOR(group_favourable + 0.5e0) AS seen,
    FLOOR(group_favourable + 0.5e0) + FLOOR(control_favourable + 0.5e0) AS selected,
    FLOOR(group_favourable + 0.5e0) + FLOOR(group_adverse + 0.5e0) AS group_size,
    FLOOR(control_favourable + 0.5e0) + FLOOR(control_adverse + 0.5e0) AS control_size
  FROM compared
  WHERE
    CAST(group_wn - group_wc AS DECIMAL(38, 0)) * CAST(control_wn AS DECIMAL(38, 0)) * 5 < CAST(control_wn - control_wc AS DECIMAL(38, 0)) * CAST(group_wn AS DECIMAL(38, 0)) * 4
), digits AS (
  SELECT
    digit
  FROM (VALUES
    (0),
    (1),
    (2),
    (3),
    (4),
    (5),
    (6),
    (7),
    (8),
    (9)) AS listed(digit)
), outcomes /* The 10,000 numbers of selected rows around the expected one. They reach ten standard deviations */ /* unless both sides have hundreds of thousands of rows. */ AS (
  SELECT
    under_threshold.*,
    FLOOR(CAST(group_size AS DOUBLE) * selected / GREATEST(1, group_size + control_size)) + 1000 * thousands.digit + 100 * hundreds.digit + 10 * tens.digit + ones.digit - 5000e0 AS outcome
  FROM under_threshold
  CROSS JOIN digits AS thousands
  CROSS JOIN digits AS hundreds
  CROSS JOIN digits AS tens
  CROSS JOIN digits AS ones
), chained /* Each outcome's chance follows from that of the one before it, up to a common factor. */ AS (
  SELECT
    *,
    SUM(CASE WHEN outcome > GREATEST(0, selected - control_size) THEN LN((
      group_size - outcome + 1
    ) * (
      selected - outcome + 1
    ) / (
      outcome * (
        control_size - selected + outcome
      )
    )) ELSE 0 END) OVER (PARTITION BY label ORDER BY outcome) AS log_chance
  FROM outcomes
  WHERE
    outcome BETWEEN GREATEST(0, selected - control_size) AND LEAST(group_size, selected)
), scaled AS (
  SELECT
    *,
    EXP(GREATEST(-600, log_chance - MAX(log_chance) OVER (PARTITION BY label))) AS chance,
    MAX(CASE WHEN outcome = seen THEN log_chance END) OVER (PARTITION BY label) AS log_chance_of_seen
  FROM chained
)
SELECT
  'four-fifths' AS kind,
  label AS "group",
  '' AS context,
  '' AS proxy,
  selection_rate / control_selection_rate AS "value",
  group_n AS group_rows,
  group_c AS group_adverse,
  CAST(context_n AS BIGINT) AS context_rows,
  CAST(context_c AS BIGINT) AS context_adverse,
  TRUE AS significant,
  CAST(NULL AS DOUBLE) AS low,
  CAST(NULL AS DOUBLE) AS high,
  CAST(NULL AS BIGINT) AS proxy_rows,
  CAST(NULL AS BIGINT) AS proxy_adverse,
  1 - control_selection_rate AS control_rate,
  FLOOR(0.5e0 + 10 * group_n * (
    joint_rate - selection_rate
  )) / 10 AS affected,
  CAST(NULL AS TEXT) AS explained_by,
  CAST(NULL AS TEXT) AS cause
FROM scaled
GROUP BY
  label,
  level,
  group_n,
  group_c,
  context_n,
  context_c,
  selection_rate,
  control_selection_rate,
  joint_rate
HAVING
  SUM(CASE WHEN log_chance <= log_chance_of_seen + 1e-9 THEN chance ELSE 0 END) <= level * SUM(chance)
)

-- The findings, or else an error. The outer join gives a row even when nothing is found, so no engine can skip the check.
SELECT
  found.*
FROM (
  SELECT
    MIN(problem) AS problem
  FROM problems
) AS first_problem
LEFT JOIN (
  SELECT
    *
  FROM described
  UNION ALL
  SELECT
    *
  FROM failing
) AS found
  ON TRUE
WHERE
  NOT CASE WHEN problem IS NULL THEN found.kind ELSE CAST(ERROR(problem) AS TEXT) END IS NULL
ORDER BY
  affected DESC,
  kind,
  "group",
  context,
  proxy
{% endraw %}
