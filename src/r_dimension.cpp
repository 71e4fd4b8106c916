#include "convert.h"
#include "embedding/persistence.h"

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_cell_changes(const Rcpp::List& network, const std::vector<int>& times,
                                     const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const auto changes =
      duase::cell_changes(view, duase::from_zero(times, view.shape.times), executor);
  return {changes.begin(), changes.end()};
}
