#include <atomic>
#include <cmath>

#include "convert.h"
#include "core/largest_size.h"

using duase::from_zero;
using duase::view_positions;

// Refuses damaged rows, and says whether all their values are finite.
// [[Rcpp::export(rng = false)]]
bool cpp_check_rows(const Rcpp::List& rows, const Rcpp::List& runner) {
  constexpr std::size_t kValuesPerTask = 1 << 20;
  const duase::Positions view = view_positions(rows);
  duase::Executor executor = duase::make_executor(runner);
  std::atomic<bool> finite{true};
  const std::size_t count = view.rows() * view.d;
  executor.for_ranges(count, kValuesPerTask, [&](std::size_t begin, std::size_t end) {
    if (!std::isfinite(duase::largest_size(view.values + begin, end - begin))) finite = false;
  });
  return finite;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_find_rows(const Rcpp::List& rows, const std::vector<int>& node,
                                  const std::vector<int>& slice, const Rcpp::List& runner) {
  constexpr std::size_t kSearchesPerTask = 1 << 14;
  const duase::Positions view = view_positions(rows);
  duase::require_intact(node.size() == slice.size());
  const std::vector<int> nodes = from_zero(node, view.nodes);
  const std::vector<int> slices = from_zero(slice, view.slices);
  Rcpp::IntegerVector result(Rcpp::no_init(static_cast<R_xlen_t>(nodes.size())));
  int* const found = result.begin();
  const int none = NA_INTEGER;
  duase::Executor executor = duase::make_executor(runner);
  executor.for_ranges(nodes.size(), kSearchesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      const std::size_t row = view.find(nodes[at], slices[at]);
      found[at] = row < view.rows() ? static_cast<int>(row) + 1 : none;
    }
  });
  return result;
}

// `names` are the result's dimnames, set here because R would copy it to set them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_position_array(const Rcpp::List& rows, const std::vector<int>& nodes,
                                       const std::vector<int>& slices, const Rcpp::List& names,
                                       const Rcpp::List& runner) {
  const duase::Positions view = view_positions(rows);
  Rcpp::NumericVector array(static_cast<R_xlen_t>(nodes.size() * slices.size()) * view.d);
  array.attr("dim") = Rcpp::Dimension(nodes.size(), view.d, slices.size());
  array.attr("dimnames") = names;
  duase::Executor executor = duase::make_executor(runner);
  duase::fill_array(view, from_zero(nodes, view.nodes), from_zero(slices, view.slices), executor,
                    array.begin());
  return array;
}
