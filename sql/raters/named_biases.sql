-- One row per rater whose bias can be estimated.
-- key: rater
select
    rater_codes.rater,
    max(biases.bias) filter (where biases.scope = 'all') as bias,
    max(biases.se) filter (where biases.scope = 'all') as se,
    max(biases.noise_ratio) filter (where biases.scope = 'all') as noise_ratio,
    max(biases.bias) filter (where biases.scope = 'pool') as pool_bias,  -- From the pool's ratings.
    max(biases.noise_ratio) filter (where biases.scope = 'pool')
        as pool_noise_ratio  -- From the pool's ratings.
from rater_biases as biases
inner join rater_codes
    on biases.scope = rater_codes.scope and biases.rater_code = rater_codes.rater_code
group by rater_codes.rater
