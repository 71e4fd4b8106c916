#include "convert.h"
#include "embedding/persistence.h"

// [[Rcpp::export(rng = false)]]
double cpp_persistence(const Rcpp::List& network, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  return duase::persistence(duase::view_network(network, executor), executor);
}
