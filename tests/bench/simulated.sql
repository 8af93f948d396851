-- A SIMULATED table in the shape of a rated image set. Nobody rated anything: every value is a
-- hash of the row number. Names in braces are filled in by simulated.py.
create macro pick(choices, u) as choices[1 + cast(floor(len(choices) * u) as bigint)];

-- 4,000 words of 2 to 9 letters. One in eight ends a phrase, so CSV fields need quotes.
set variable vocabulary = list_transform(
    range(4000),
    lambda w: array_to_string(
        list_transform(
            range(2 + w % 8),
            lambda k: pick(
                string_split(if(k % 2 = 0, 'bcdfghklmnprstvw', 'aeiou'), ''),
                uniform(10 * w + k, 'letter')
            )
        ),
        ''
    ) || if(uniform(w, 'comma') < 1 / 8, ',', '')
);

create view simulated as
with numbered as (
    select
        i,
        -- Without larger groups, every 25th item reuses the prompt before it.
        if({group_size} > 1, hash(i) % ({rows} // {group_size}), i - if(i % 25 = 24, 1, 0)) as p
    from range({first}, {first} + {rows}) as rows (i)
),

settings as (
    select
        i,
        p,
        -- The first category is about three times as common as the last.
        cast(floor({categories} * (0.45 * uniform(i, 'c') + 0.55 * uniform(i, 'c') ** 2)) as int) as c,
        pick([0, 2, 5, 7.5, 10, 15], uniform(i, 'guidance'))::double as guidance,
        pick([0, 4, 20, 30, 50, 100], uniform(i, 'iterations')) as iterations,
        pick([384, 512, 768, 1024], uniform(i, 'width')) as width,
        pick([384, 512, 768, 1024], uniform(i, 'height')) as height,
        cast({characters} / 6.6 * (0.4 + 1.2 * uniform(p, 'words')) as int) as words,
        sqrt(-2 * ln(uniform(i, 'radius'))) * cos(2 * pi() * uniform(i, 'angle')) as noise
    from numbered
)

select
    printf('simulated_%08d.png', i) as name,
    array_to_string(
        list_transform(
            range(words),
            lambda k: pick(getvariable('vocabulary'), uniform(1000 * p + k, 'word') ** 2)
        ),
        ' '
    ) || if(
        uniform(p, 'odd') < 0.01,
        pick([' café à l''aube', ' 水墨画 風景', '  highly  detailed', '  "4k"'], uniform(p, 'kind')),
        ''
    ) as prompt,
    printf('simulated_%03d', c + 1) as generator,
    guidance,
    iterations,
    width,
    height,
    {extra_columns}
    round(
        1.2 + 0.1 * (7 * c % 15) + 0.02 * guidance + 0.12 * ln(1 + iterations)
        + 0.06 * ln(width * height) - 0.15 * ln(1 + words) + 0.1 * ln(width / height)
        + 0.4 * uniform(i, 'extra 0') + (0.3 + 0.025 * (4 * c % 15)) * noise,
        6
    ) as mos
from settings;
