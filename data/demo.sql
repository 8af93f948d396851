-- A SIMULATED table in the shape of a rated image set: 20,000 scored items from 15 generators, then
-- 20,000 with no score. Nobody rated anything. Every value derives from SHA256 of the row number,
-- so it never changes.
--
-- mos = 1.2 + 0.1 × ((7 × generator) mod 15) + 0.02 guidance + 0.12 ln(1 + iterations)
--       + 0.06 ln(width × height) - 0.15 ln(1 + words) + 0.1 ln(width / height) + noise,
-- with generators numbered from 0 and normal noise of SD 0.3 + 0.025 × ((4 × generator) mod 15).
-- auto_score, a simulated judge, is 20 × (mos + further normal noise of SD 0.45).
with uniforms as (
    select
        i,
        list_transform(
            regexp_extract_all(sha256('demo:' || i), '.{8}'),
            lambda digits: (cast('0x' || digits as bigint) + 0.5) / 4294967296
        ) as u,
        -- Every 25th item reuses the prompt before it.
        i - cast(i % 25 = 24 as integer) as prompt_number
    from (select unnest(range(40000)) as i) as numbers
),

settings as (
    select
        i,
        prompt_number,
        -- Shares fall from about 13% for the first generator to 4% for the last.
        cast(floor(15 * (0.45 * u[1] + 0.55 * u[1] * u[1])) as integer) as generator_number,
        [0, 2, 5, 7.5, 10, 15][cast(ceil(6 * u[2]) as integer)] as guidance,
        [0, 4, 20, 30, 50, 100][cast(ceil(6 * u[3]) as integer)] as iterations,
        [384, 512, 768, 1024][cast(ceil(4 * u[4]) as integer)] as width,
        [384, 512, 768, 1024][cast(ceil(4 * u[5]) as integer)] as height,
        3 + cast('0x' || left(sha256('words:' || prompt_number), 4) as integer) % 50 as words,
        sqrt(-2 * ln(u[6])) * cos(2 * pi() * u[7]) as noise,
        sqrt(-2 * ln(u[6])) * sin(2 * pi() * u[7]) as judge_noise
    from uniforms
),

scores as (
    select
        *,
        1.2 + 0.1 * (7 * generator_number % 15) + 0.02 * guidance + 0.12 * ln(1 + iterations)
        + 0.06 * ln(width * height) - 0.15 * ln(1 + words) + 0.1 * ln(width / height)
        + (0.3 + 0.025 * (4 * generator_number % 15)) * noise as score
    from settings
)

select
    guidance,
    iterations,
    width,
    height,
    printf('simulated_%05d.png', i) as name,
    'simulated prompt ' || prompt_number || repeat(' word', words - 3) as prompt,
    printf('simulated_%02d', generator_number + 1) as generator,
    case when i < 20000 then round(score, 6) end as mos,
    round(20 * (score + 0.45 * judge_noise), 2) as auto_score
from scores
order by i
