-- An audit exported by dprevent. Each row that it returns is a finding.
{% raw %}
WITH source AS (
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
), decisions AS (
  WITH readable AS (
    SELECT
      *,
      CAST(c10 AS TEXT) AS t10,
      CAST(c1 AS TEXT) AS t1,
      CAST(c2 AS TEXT) AS t2,
      CASE WHEN ABS(TRY_CAST(CAST(c3 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c3 AS TEXT) AS DOUBLE) END AS x3,
      CASE WHEN ABS(TRY_CAST(CAST(c4 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c4 AS TEXT) AS DOUBLE) END AS x4,
      CAST(c5 AS TEXT) AS t5,
      CASE WHEN ABS(TRY_CAST(CAST(c6 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c6 AS TEXT) AS DOUBLE) END AS x6,
      CAST(c7 AS TEXT) AS t7,
      CAST(c8 AS TEXT) AS t8,
      CASE WHEN ABS(TRY_CAST(CAST(c9 AS TEXT) AS DOUBLE)) < 1e300 THEN TRY_CAST(CAST(c9 AS TEXT) AS DOUBLE) END AS x9
    FROM source
  )
  SELECT
    *,
    CAST(0 + CASE
      WHEN (
        NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t2, '[^ -~]') THEN TRANSLATE(t2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
        AND (
          NOT REGEXP_MATCHES(
            LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t2, '[^ -~]') THEN TRANSLATE(t2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
            '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
          )
        )
      )
      THEN 0
      ELSE 4611686018427387904
    END + CASE
      WHEN (
        NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t1, '[^ -~]') THEN TRANSLATE(t1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
        AND (
          NOT REGEXP_MATCHES(
            LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t1, '[^ -~]') THEN TRANSLATE(t1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
            '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
          )
        )
      )
      THEN 0
      ELSE 2305843009213693952
    END AS BIGINT) AS cell,
    CASE
      WHEN (
        (
          LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t10, '[^ -~]') THEN TRANSLATE(t10, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t10 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('refused')
        )
      )
      THEN 1
      ELSE 0
    END AS adverse,
    1 AS weight
  FROM readable
  WHERE
    (
      NOT LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t10, '[^ -~]') THEN TRANSLATE(t10, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t10 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('')
      AND (
        NOT REGEXP_MATCHES(
          LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t10, '[^ -~]') THEN TRANSLATE(t10, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t10 END), '[ \t\r\n\f\x00]+', ' ', 'g'))),
          '^(?:\?+|-+|\.|n/?a|#n/a|nan|null|\\n|missing|unknown(/invalid)?|(\w+ )?not (available|applicable|provided|reported|recorded|stated|known))$'
        )
      )
    )
), labelled AS (
  SELECT
    adverse,
    weight,
    cell AS reference,
    CASE
      WHEN (
        x3 < 34.0e0
      )
      THEN 'age<34'
      WHEN (
        x3 >= 34.0e0 AND x3 < 41.0e0
      )
      THEN 'age>=34 & age<41'
      WHEN (
        x3 >= 41.0e0 AND x3 < 50.0e0
      )
      THEN 'age>=41 & age<50'
      WHEN (
        x3 >= 50.0e0
      )
      THEN 'age>=50'
      ELSE NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c3 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c3 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c3 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    END AS k0,
    CASE WHEN (
      x3 < 34.0e0
    ) THEN 'age<34' WHEN (
      x3 >= 34.0e0 AND x3 < 41.0e0
    ) THEN 'age>=34 & age<41' WHEN (
      x3 >= 41.0e0 AND x3 < 50.0e0
    ) THEN 'age>=41 & age<50' WHEN (
      x3 >= 50.0e0
    ) THEN 'age>=50' WHEN TRUE THEN 'age=' || REGEXP_REPLACE(TRIM(CAST(c3 AS TEXT)), '[.]0+$', '', 'g') END AS l0,
    CASE
      WHEN (
        x9 < 13100.0e0
      )
      THEN 'amount<13100'
      WHEN (
        x9 >= 13100.0e0 AND x9 < 25500.0e0
      )
      THEN 'amount>=13100 & amount<25500'
      WHEN (
        x9 >= 25500.0e0 AND x9 < 49500.0e0
      )
      THEN 'amount>=25500 & amount<49500'
      WHEN (
        x9 >= 49500.0e0
      )
      THEN 'amount>=49500'
      ELSE NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c9 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c9 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c9 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    END AS k1,
    CASE WHEN (
      x9 < 13100.0e0
    ) THEN 'amount<13100' WHEN (
      x9 >= 13100.0e0 AND x9 < 25500.0e0
    ) THEN 'amount>=13100 & amount<25500' WHEN (
      x9 >= 25500.0e0 AND x9 < 49500.0e0
    ) THEN 'amount>=25500 & amount<49500' WHEN (
      x9 >= 49500.0e0
    ) THEN 'amount>=49500' WHEN TRUE THEN 'amount=' || REGEXP_REPLACE(TRIM(CAST(c9 AS TEXT)), '[.]0+$', '', 'g') END AS l1,
    (
      NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t7, '[^ -~]') THEN TRANSLATE(t7, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t7 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '')
    ) AS k2,
    CASE WHEN TRUE THEN 'credit_history=' || TRIM(t7) END AS l2,
    (
      NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t5, '[^ -~]') THEN TRANSLATE(t5, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t5 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '')
    ) AS k3,
    CASE WHEN TRUE THEN 'employment=' || TRIM(t5) END AS l3,
    CASE
      WHEN (
        x6 < 30900.0e0
      )
      THEN 'income<30900'
      WHEN (
        x6 >= 30900.0e0 AND x6 < 40400.0e0
      )
      THEN 'income>=30900 & income<40400'
      WHEN (
        x6 >= 40400.0e0 AND x6 < 52400.0e0
      )
      THEN 'income>=40400 & income<52400'
      WHEN (
        x6 >= 52400.0e0
      )
      THEN 'income>=52400'
      ELSE NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c6 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c6 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c6 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    END AS k4,
    CASE WHEN (
      x6 < 30900.0e0
    ) THEN 'income<30900' WHEN (
      x6 >= 30900.0e0 AND x6 < 40400.0e0
    ) THEN 'income>=30900 & income<40400' WHEN (
      x6 >= 40400.0e0 AND x6 < 52400.0e0
    ) THEN 'income>=40400 & income<52400' WHEN (
      x6 >= 52400.0e0
    ) THEN 'income>=52400' WHEN TRUE THEN 'income=' || REGEXP_REPLACE(TRIM(CAST(c6 AS TEXT)), '[.]0+$', '', 'g') END AS l4,
    COALESCE(
      CAST(x4 AS TEXT),
      NULLIF(
        LOWER(
          TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(CAST(c4 AS TEXT), '[^ -~]') THEN TRANSLATE(CAST(c4 AS TEXT), '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE CAST(c4 AS TEXT) END), '[ \t\r\n\f\x00]+', ' ', 'g'))
        ),
        ''
      )
    ) AS k5,
    CASE WHEN TRUE THEN 'postcode=' || REGEXP_REPLACE(TRIM(CAST(c4 AS TEXT)), '[.]0+$', '', 'g') END AS l5,
    (
      NULLIF(LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t8, '[^ -~]') THEN TRANSLATE(t8, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t8 END), '[ \t\r\n\f\x00]+', ' ', 'g'))), '')
    ) AS k6,
    CASE WHEN TRUE THEN 'purpose=' || TRIM(t8) END AS l6,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t2, '[^ -~]') THEN TRANSLATE(t2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('minority')
      )
      THEN 'origin=minority'
    END AS gk0,
    'origin=minority' AS gl0,
    CASE
      WHEN (
        LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t1, '[^ -~]') THEN TRANSLATE(t1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('f', 'false')
      )
      THEN 'sex=F'
    END AS gk1,
    'sex=F' AS gl1
  FROM decisions
), profiles AS (
  SELECT
    reference,
    k0,
    k1,
    k2,
    k3,
    k4,
    k5,
    k6,
    gk0,
    gk1,
    MIN(l0) AS l0,
    MIN(l1) AS l1,
    MIN(l2) AS l2,
    MIN(l3) AS l3,
    MIN(l4) AS l4,
    MIN(l5) AS l5,
    MIN(l6) AS l6,
    MIN(gl0) AS gl0,
    MIN(gl1) AS gl1,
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
), itemized AS (
  SELECT
    reference + DENSE_RANK() OVER (ORDER BY gk0, gk1) AS cell,
    CASE WHEN k0 IS NULL OR SUM(n) OVER (PARTITION BY k0) = SUM(n) OVER () THEN '' ELSE MIN(l0) OVER (PARTITION BY k0) END AS w0,
    CASE WHEN k1 IS NULL OR SUM(n) OVER (PARTITION BY k1) = SUM(n) OVER () THEN '' ELSE MIN(l1) OVER (PARTITION BY k1) END AS w1,
    CASE WHEN k2 IS NULL OR SUM(n) OVER (PARTITION BY k2) = SUM(n) OVER () THEN '' ELSE MIN(l2) OVER (PARTITION BY k2) END AS w2,
    CASE WHEN k3 IS NULL OR SUM(n) OVER (PARTITION BY k3) = SUM(n) OVER () THEN '' ELSE MIN(l3) OVER (PARTITION BY k3) END AS w3,
    CASE WHEN k4 IS NULL OR SUM(n) OVER (PARTITION BY k4) = SUM(n) OVER () THEN '' ELSE MIN(l4) OVER (PARTITION BY k4) END AS w4,
    CASE WHEN k5 IS NULL OR SUM(n) OVER (PARTITION BY k5) = SUM(n) OVER () THEN '' ELSE MIN(l5) OVER (PARTITION BY k5) END AS w5,
    CASE WHEN k6 IS NULL OR SUM(n) OVER (PARTITION BY k6) = SUM(n) OVER () THEN '' ELSE MIN(l6) OVER (PARTITION BY k6) END AS w6,
    CASE WHEN NOT gk0 IS NULL THEN MIN(gl0) OVER (PARTITION BY gk0) END AS g0,
    CASE WHEN NOT gk1 IS NULL THEN MIN(gl1) OVER (PARTITION BY gk1) END AS g1,
    n,
    c
  FROM profiles
), cells AS (
  SELECT
    cell,
    g0,
    g1,
    SUM(n) AS n,
    SUM(SUM(n)) OVER () AS everyone
  FROM itemized
  GROUP BY
    1,
    2,
    3
), in_group AS (
  SELECT
    cell,
    n,
    everyone,
    CAST(2305843009213693952 AS BIGINT) AS barring,
    g1 AS group_id
  FROM cells
  UNION ALL
  SELECT
    cell,
    n,
    everyone,
    CAST(4611686018427387904 AS BIGINT) AS barring,
    g0 AS group_id
  FROM cells
  UNION ALL
  SELECT
    cell,
    n,
    everyone,
    CAST(6917529027641081856 AS BIGINT) AS barring,
    g0 || ' & ' || g1 AS group_id
  FROM cells
), members AS (
  SELECT
    cell,
    group_id,
    barring,
    support,
    support AS least_rows
  FROM (
    SELECT
      cell,
      group_id,
      barring,
      GREATEST(20, CEIL(SUM(n) OVER (PARTITION BY group_id) / 50)) AS support
    FROM in_group
    WHERE
      NOT group_id IS NULL
  ) AS sized
), state0 AS (
  SELECT
    w0,
    w1,
    w2,
    w3,
    w4,
    w5,
    w6,
    itemized.cell,
    0 AS size,
    COALESCE(1e0 / least_support, 0) AS share,
    n,
    c
  FROM itemized
  LEFT JOIN (
    SELECT
      cell,
      MIN(support) AS least_support
    FROM members
    GROUP BY
      cell
  ) AS least_supports
    ON least_supports.cell = itemized.cell
), state1 AS (
  SELECT
    w0 AS w0,
    w1 AS w1,
    w2 AS w2,
    w3 AS w3,
    w4 AS w4,
    CASE WHEN kept = 1 THEN w5 ELSE '' END AS w5,
    w6 AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5) AS reach
    FROM state0
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w5 <> '' AND size < 2 AND reach > 0.999999e0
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
), state2 AS (
  SELECT
    w0 AS w0,
    w1 AS w1,
    w2 AS w2,
    w3 AS w3,
    w4 AS w4,
    w5 AS w5,
    CASE WHEN kept = 1 THEN w6 ELSE '' END AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5, w6) AS reach
    FROM state1
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w6 <> '' AND size < 2 AND reach > 0.999999e0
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
), state3 AS (
  SELECT
    CASE WHEN kept = 1 THEN w0 ELSE '' END AS w0,
    w1 AS w1,
    w2 AS w2,
    w3 AS w3,
    w4 AS w4,
    w5 AS w5,
    w6 AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5, w6, w0) AS reach
    FROM state2
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w0 <> '' AND size < 2 AND reach > 0.999999e0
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
), state4 AS (
  SELECT
    w0 AS w0,
    CASE WHEN kept = 1 THEN w1 ELSE '' END AS w1,
    w2 AS w2,
    w3 AS w3,
    w4 AS w4,
    w5 AS w5,
    w6 AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5, w6, w0, w1) AS reach
    FROM state3
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w1 <> '' AND size < 2 AND reach > 0.999999e0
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
), state5 AS (
  SELECT
    w0 AS w0,
    w1 AS w1,
    w2 AS w2,
    w3 AS w3,
    CASE WHEN kept = 1 THEN w4 ELSE '' END AS w4,
    w5 AS w5,
    w6 AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5, w6, w0, w1, w4) AS reach
    FROM state4
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w4 <> '' AND size < 2 AND reach > 0.999999e0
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
), state6 AS (
  SELECT
    w0 AS w0,
    w1 AS w1,
    w2 AS w2,
    CASE WHEN kept = 1 THEN w3 ELSE '' END AS w3,
    w4 AS w4,
    w5 AS w5,
    w6 AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5, w6, w0, w1, w4, w3) AS reach
    FROM state5
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w3 <> '' AND size < 2 AND reach > 0.999999e0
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
), state7 AS (
  SELECT
    w0 AS w0,
    w1 AS w1,
    CASE WHEN kept = 1 THEN w2 ELSE '' END AS w2,
    w3 AS w3,
    w4 AS w4,
    w5 AS w5,
    w6 AS w6,
    cell,
    size + kept AS size,
    share,
    CAST(SUM(n) AS BIGINT) AS n,
    CAST(SUM(c) AS BIGINT) AS c
  FROM (
    SELECT
      *,
      SUM(n * share) OVER (PARTITION BY w5, w6, w0, w1, w4, w3, w2) AS reach
    FROM state6
  ) AS reached
  JOIN (
    SELECT
      0 AS kept
    UNION ALL
    SELECT
      1
  ) AS choices
    ON kept = 0 OR w2 <> '' AND size < 2 AND reach > 0.999999e0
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
), rules AS (
  WITH contexts AS (
    SELECT
      w0,
      w1,
      w2,
      w3,
      w4,
      w5,
      w6,
      barring,
      CAST(SUM(n) AS BIGINT) AS context_n,
      CAST(COALESCE(SUM(n) FILTER(WHERE
        (
          cell & barring
        ) = 0), 0) AS BIGINT) AS unbarred_n,
      CAST(SUM(c) AS BIGINT) AS context_c,
      CAST(COALESCE(SUM(c) FILTER(WHERE
        (
          cell & barring
        ) = 0), 0) AS BIGINT) AS unbarred_c
    FROM state7
    CROSS JOIN (
      SELECT DISTINCT
        barring
      FROM members
    ) AS barrings
    GROUP BY
      w0,
      w1,
      w2,
      w3,
      w4,
      w5,
      w6,
      barring
  ), in_groups AS (
    SELECT
      w0,
      w1,
      w2,
      w3,
      w4,
      w5,
      w6,
      group_id,
      barring,
      support,
      least_rows,
      (
        0 + CASE WHEN w0 = '' THEN 0 ELSE 1 END + CASE WHEN w1 = '' THEN 0 ELSE 1 END + CASE WHEN w2 = '' THEN 0 ELSE 1 END + CASE WHEN w3 = '' THEN 0 ELSE 1 END + CASE WHEN w4 = '' THEN 0 ELSE 1 END + CASE WHEN w5 = '' THEN 0 ELSE 1 END + CASE WHEN w6 = '' THEN 0 ELSE 1 END
      ) AS size,
      CAST(SUM(n) AS BIGINT) AS group_n,
      CAST(COALESCE(SUM(n) FILTER(WHERE
        (
          cell & barring
        ) = 0), 0) AS BIGINT) AS unbarred_group_n,
      CAST(SUM(c) AS BIGINT) AS group_c,
      CAST(COALESCE(SUM(c) FILTER(WHERE
        (
          cell & barring
        ) = 0), 0) AS BIGINT) AS unbarred_group_c
    FROM state7
    JOIN members
      USING (cell)
    GROUP BY
      w0,
      w1,
      w2,
      w3,
      w4,
      w5,
      w6,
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
    w0,
    w1,
    w2,
    w3,
    w4,
    w5,
    w6,
    size,
    tested OR size = 0 AS tested,
    tests,
    group_n,
    context_n,
    unbarred_n - unbarred_group_n AS control_n,
    group_c,
    context_c,
    unbarred_c - unbarred_group_c AS control_c
  FROM pairs
  JOIN contexts
    USING (w0, w1, w2, w3, w4, w5, w6, barring)
  JOIN lengths
    USING (size)
), findings AS (
  WITH rated AS (
    SELECT
      *,
      group_c AS group_rate_c,
      group_n AS group_rate_n,
      control_c AS control_rate_c,
      control_n AS control_rate_n,
      b.context_c AS context_rate_c,
      b.context_n AS context_rate_n,
      CAST(group_c AS DOUBLE) AS t1,
      CAST(group_n - group_c AS DOUBLE) AS t2,
      CAST(control_c AS DOUBLE) AS t3,
      CAST(control_n - control_c AS DOUBLE) AS t4
    FROM rules AS b
    WHERE
      tested
  ), suspects AS MATERIALIZED (
    SELECT
      *,
      CASE
        WHEN t1 * t4 > t2 * t3
        THEN (
          (
            t1 + t2 + 0.5e0
          ) * LN(t1 + t2 + 1) - (
            t1 + t2 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t1 + t2 + 1
            )
          ) - 1 / (
            360 * POWER(t1 + t2 + 1, 3)
          ) + 1 / (
            1260 * POWER(t1 + t2 + 1, 5)
          )
        ) + (
          (
            t3 + t4 + 0.5e0
          ) * LN(t3 + t4 + 1) - (
            t3 + t4 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t3 + t4 + 1
            )
          ) - 1 / (
            360 * POWER(t3 + t4 + 1, 3)
          ) + 1 / (
            1260 * POWER(t3 + t4 + 1, 5)
          )
        ) + (
          (
            t1 + t3 + 0.5e0
          ) * LN(t1 + t3 + 1) - (
            t1 + t3 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t1 + t3 + 1
            )
          ) - 1 / (
            360 * POWER(t1 + t3 + 1, 3)
          ) + 1 / (
            1260 * POWER(t1 + t3 + 1, 5)
          )
        ) + (
          (
            t2 + t4 + 0.5e0
          ) * LN(t2 + t4 + 1) - (
            t2 + t4 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t2 + t4 + 1
            )
          ) - 1 / (
            360 * POWER(t2 + t4 + 1, 3)
          ) + 1 / (
            1260 * POWER(t2 + t4 + 1, 5)
          )
        ) - (
          (
            t1 + t2 + t3 + t4 + 0.5e0
          ) * LN(t1 + t2 + t3 + t4 + 1) - (
            t1 + t2 + t3 + t4 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t1 + t2 + t3 + t4 + 1
            )
          ) - 1 / (
            360 * POWER(t1 + t2 + t3 + t4 + 1, 3)
          ) + 1 / (
            1260 * POWER(t1 + t2 + t3 + t4 + 1, 5)
          )
        ) - (
          (
            t1 + 0.5e0
          ) * LN(t1 + 1) - (
            t1 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t1 + 1
            )
          ) - 1 / (
            360 * POWER(t1 + 1, 3)
          ) + 1 / (
            1260 * POWER(t1 + 1, 5)
          )
        ) - (
          (
            t2 + 0.5e0
          ) * LN(t2 + 1) - (
            t2 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t2 + 1
            )
          ) - 1 / (
            360 * POWER(t2 + 1, 3)
          ) + 1 / (
            1260 * POWER(t2 + 1, 5)
          )
        ) - (
          (
            t3 + 0.5e0
          ) * LN(t3 + 1) - (
            t3 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t3 + 1
            )
          ) - 1 / (
            360 * POWER(t3 + 1, 3)
          ) + 1 / (
            1260 * POWER(t3 + 1, 5)
          )
        ) - (
          (
            t4 + 0.5e0
          ) * LN(t4 + 1) - (
            t4 + 1
          ) + 0.9189385332046727e0 + 1 / (
            12 * (
              t4 + 1
            )
          ) - 1 / (
            360 * POWER(t4 + 1, 3)
          ) + 1 / (
            1260 * POWER(t4 + 1, 5)
          )
        ) - LN(1 - t2 * t3 / (
          (
            t1 + 1
          ) * (
            t4 + 1
          )
        )) <= LN(0.05e0 / POWER(2e0, size + 1) / tests)
        ELSE FALSE
      END AS significant,
      '' AS a0,
      '' AS a1,
      '' AS a2,
      '' AS a3,
      '' AS a4,
      '' AS a5,
      '' AS a6,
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
  ), premises AS (
    SELECT
      x.*,
      (
        x.group_n + x.context_c - x.context_n
      ) AS bound
    FROM rules AS x
    JOIN lowest
      USING (group_id)
    WHERE
      tested AND group_n >= support AND context_c >= support AND (
        x.group_n + x.context_c - x.context_n
      ) > GREATEST(0, needed_rate * group_n) AND CAST(context_c AS DECIMAL(38, 0)) * 1 >= CAST(context_n AS DECIMAL(38, 0)) * 0
  ), anchored AS (
    SELECT
      premises.*,
      a0,
      a1,
      a2,
      a3,
      a4,
      a5,
      a6
    FROM premises
    JOIN (
      SELECT DISTINCT
        a0,
        a1,
        a2,
        a3,
        a4,
        a5,
        a6
      FROM suspects
    ) AS anchors
      ON a0 IN ('', w0) AND a1 IN ('', w1) AND a2 IN ('', w2) AND a3 IN ('', w3) AND a4 IN ('', w4) AND a5 IN ('', w5) AND a6 IN ('', w6)
  ), candidates AS (
    SELECT
      CASE WHEN b.size = b.size THEN 'direct' ELSE 'indirect' END AS kind,
      b.group_id,
      b.w0 AS w0,
      b.w1 AS w1,
      b.w2 AS w2,
      b.w3 AS w3,
      b.w4 AS w4,
      b.w5 AS w5,
      b.w6 AS w6,
      b.w0 AS x0,
      b.w1 AS x1,
      b.w2 AS x2,
      b.w3 AS x3,
      b.w4 AS x4,
      b.w5 AS x5,
      b.w6 AS x6,
      b.size,
      b.size AS premise_size,
      b.group_n,
      b.group_c,
      b.group_n AS k_ax,
      b.context_n AS k_x,
      b.group_n AS k_ab,
      b.context_n,
      b.context_c,
      b.context_n AS premise_n,
      b.context_c AS premise_c,
      1 AS scale,
      CASE WHEN b.size = b.size THEN b.group_c ELSE (
        b.group_n + b.context_c - b.context_n
      ) END AS group_rate_c,
      b.group_n AS group_rate_n,
      b.context_c AS context_rate_c,
      b.context_n AS context_rate_n,
      1 * (
        b.group_c + b.control_c
      ) - CASE WHEN b.size = b.size THEN b.group_c ELSE (
        b.group_n + b.context_c - b.context_n
      ) END AS control_rate_c,
      1 * (
        b.group_n + b.control_n
      ) - b.group_n AS control_rate_n,
      b.significant,
      b.t1,
      b.t2,
      b.t3,
      b.t4
    FROM suspects AS b
    WHERE
      (
        group_c >= support OR size = 0
      ) AND CAST(group_rate_c AS DECIMAL(38, 0)) * 1 >= CAST(group_rate_n AS DECIMAL(38, 0)) * 0
    UNION ALL
    SELECT
      CASE WHEN x.size = b.size THEN 'direct' ELSE 'indirect' END AS kind,
      b.group_id,
      b.w0 AS w0,
      b.w1 AS w1,
      b.w2 AS w2,
      b.w3 AS w3,
      b.w4 AS w4,
      b.w5 AS w5,
      b.w6 AS w6,
      x.w0 AS x0,
      x.w1 AS x1,
      x.w2 AS x2,
      x.w3 AS x3,
      x.w4 AS x4,
      x.w5 AS x5,
      x.w6 AS x6,
      b.size,
      x.size AS premise_size,
      b.group_n,
      b.group_c,
      x.group_n AS k_ax,
      x.context_n AS k_x,
      b.group_n AS k_ab,
      b.context_n,
      b.context_c,
      x.context_n AS premise_n,
      x.context_c AS premise_c,
      1 AS scale,
      CASE WHEN x.size = b.size THEN b.group_c ELSE (
        x.group_n + x.context_c - x.context_n
      ) END AS group_rate_c,
      b.group_n AS group_rate_n,
      b.context_c AS context_rate_c,
      b.context_n AS context_rate_n,
      1 * (
        b.group_c + b.control_c
      ) - CASE WHEN x.size = b.size THEN b.group_c ELSE (
        x.group_n + x.context_c - x.context_n
      ) END AS control_rate_c,
      1 * (
        b.group_n + b.control_n
      ) - b.group_n AS control_rate_n,
      b.significant,
      b.t1,
      b.t2,
      b.t3,
      b.t4
    FROM suspects AS b
    JOIN anchored AS x
      ON x.group_id = b.group_id AND b.a0 = x.a0 AND b.a1 = x.a1 AND b.a2 = x.a2 AND b.a3 = x.a3 AND b.a4 = x.a4 AND b.a5 = x.a5 AND b.a6 = x.a6 AND b.w0 IN ('', x.w0) AND b.w1 IN ('', x.w1) AND b.w2 IN ('', x.w2) AND b.w3 IN ('', x.w3) AND b.w4 IN ('', x.w4) AND b.w5 IN ('', x.w5) AND b.w6 IN ('', x.w6) AND x.bound >= b.needed AND x.size > b.size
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
), described AS (
  SELECT
    kind,
    group_id AS "group",
    CONCAT_WS(' & ', CAST(NULL AS TEXT), NULLIF(w0, ''), NULLIF(w1, ''), NULLIF(w2, ''), NULLIF(w3, ''), NULLIF(w4, ''), NULLIF(w5, ''), NULLIF(w6, '')) AS context,
    CONCAT_WS(' & ', CAST(NULL AS TEXT), NULLIF(x0, w0), NULLIF(x1, w1), NULLIF(x2, w2), NULLIF(x3, w3), NULLIF(x4, w4), NULLIF(x5, w5), NULLIF(x6, w6)) AS proxy,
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
    CASE WHEN kind = 'direct' AND t1 + t2 > 0 AND t3 + t4 > 0 THEN 1 / (
      CAST(group_rate_n AS DOUBLE) / context_rate_n + (
        1 - CAST(group_rate_n AS DOUBLE) / context_rate_n
      ) / (
        h1 / (
          h1 + h2
        ) / (
          h3 / (
            h3 + h4
          )
        ) * EXP((
          -1 * 1.95996398e0
        ) * SQRT(h2 / h1 / (
          h1 + h2
        ) + h4 / h3 / (
          h3 + h4
        )))
      )
    ) END AS low,
    CASE WHEN kind = 'direct' AND t1 + t2 > 0 AND t3 + t4 > 0 THEN 1 / (
      CAST(group_rate_n AS DOUBLE) / context_rate_n + (
        1 - CAST(group_rate_n AS DOUBLE) / context_rate_n
      ) / (
        h1 / (
          h1 + h2
        ) / (
          h3 / (
            h3 + h4
          )
        ) * EXP((
          1 * 1.95996398e0
        ) * SQRT(h2 / h1 / (
          h1 + h2
        ) + h4 / h3 / (
          h3 + h4
        )))
      )
    ) END AS high,
    CASE WHEN kind = 'indirect' THEN premise_n END AS proxy_rows,
    CASE WHEN kind = 'indirect' THEN premise_c END AS proxy_adverse,
    CAST(control_rate_c AS DOUBLE) / NULLIF(control_rate_n, 0) AS control_rate,
    FLOOR(0.5e0 + 10 * group_n * (
      CAST(group_rate_c AS DOUBLE) / CAST(group_rate_n AS DOUBLE) - CAST(context_rate_c AS DOUBLE) / CAST(context_rate_n AS DOUBLE)
    )) / 10 AS affected,
    CAST(NULL AS TEXT) AS explained_by
  FROM (
    SELECT
      *,
      t1 + half AS h1,
      t2 + half AS h2,
      t3 + half AS h3,
      t4 + half AS h4
    FROM (
      SELECT
        *,
        CASE WHEN LEAST(t1, t2, t3, t4) = 0 THEN 0.5e0 ELSE 0 END AS half
      FROM findings
    ) AS halved
  ) AS corrected
  WHERE
    counted
  ORDER BY
    affected DESC,
    premise_size,
    kind,
    "group",
    context,
    proxy
), checked AS (
  SELECT
    CASE
      WHEN COALESCE(SUM(adverse), 0) = 0
      THEN 'dprevent: no decision is adverse'
      WHEN SUM(adverse) = COUNT(*)
      THEN 'dprevent: every decision is adverse'
      WHEN COUNT(
        CASE
          WHEN (
            LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t2, '[^ -~]') THEN TRANSLATE(t2, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t2 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('minority')
          )
          THEN 1
        END
      ) = 0
      THEN 'dprevent: no row has ' || 'origin=minority'
      WHEN COUNT(
        CASE
          WHEN (
            LOWER(TRIM(REGEXP_REPLACE(NFC_NORMALIZE(CASE WHEN REGEXP_MATCHES(t1, '[^ -~]') THEN TRANSLATE(t1, '  　‘’“”‐‑–—−！＂＃＄％＆＇（）＊＋，－．／０１２３４５６７８９：；＜＝＞？＠ＡＢＣＤＥＦＧＨＩＪＫＬＭＮＯＰＱＲＳＴＵＶＷＸＹＺ［＼］＾＿｀ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ｛｜｝～', '   ''''""-----!"#$%&''()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~') ELSE t1 END), '[ \t\r\n\f\x00]+', ' ', 'g'))) IN ('f', 'false')
          )
          THEN 1
        END
      ) = 0
      THEN 'dprevent: no row has ' || 'sex=F'
    END AS problem
  FROM decisions
  UNION ALL
  SELECT
    CASE WHEN COUNT(*) = 0 THEN 'dprevent: there is no row in any protected group' END
  FROM members
)
SELECT
  described.*
FROM (
  SELECT
    MIN(problem) AS problem
  FROM checked
) AS first_problem
LEFT JOIN described
  ON TRUE
WHERE
  NOT CASE WHEN problem IS NULL THEN described.kind ELSE CAST(ERROR(problem) AS TEXT) END IS NULL
ORDER BY
  affected DESC,
  kind,
  "group",
  context,
  proxy
{% endraw %}
