// A smooth curve plus noise, with the curve integrated out. The priors are for years and °C.
data {
  int<lower=1> N;
  array[N] real x;  // gp_exp_quad_cov takes an array, not a vector
  vector[N] y;
}
parameters {
  real<lower=0> amplitude;
  real<lower=0> length_scale;
  real<lower=0> sigma;
}
model {
  matrix[N, N] K = gp_exp_quad_cov(x, amplitude, length_scale);  // squared exponential
  matrix[N, N] L = cholesky_decompose(add_diag(K, square(sigma)));
  amplitude ~ normal(0, 0.5);
  length_scale ~ lognormal(3, 0.5);
  sigma ~ normal(0, 0.2);
  y ~ multi_normal_cholesky(rep_vector(0, N), L);  // takes the factor, not the covariance
}
