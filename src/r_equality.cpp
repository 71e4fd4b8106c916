#include "convert.h"
#include "core/error.h"
#include "equality/bootstrap.h"
#include "equality/comparison.h"
#include "equality/moments.h"
#include "equality/shuffle.h"
#include "sampling/dot_product_model.h"
#include "sampling/sampler.h"

namespace {

Rcpp::List wrap_moments(const duase::ShuffleMoments& moments) {
  return Rcpp::List::create(Rcpp::_["excess"] = moments.excess, Rcpp::_["mean"] = moments.mean,
                            Rcpp::_["variance"] = moments.variance,
                            Rcpp::_["seen_variance"] = moments.seen_variance,
                            Rcpp::_["third_bound"] = moments.third_bound);
}

}  // namespace

// One index serves every step of a test. Its memory is not R's, so cpp_free_cells() frees it early.
// [[Rcpp::export(rng = false)]]
SEXP cpp_index_cells(const Rcpp::List& network, bool over_times, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  return Rcpp::XPtr<duase::CellIndex>(
      new duase::CellIndex(view, {view.shape, over_times}, executor));
}

// [[Rcpp::export(rng = false)]]
void cpp_free_cells(SEXP cells) { Rcpp::XPtr<duase::CellIndex>(cells).release(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mean_of_groups(SEXP cells, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::XPtr<duase::CellIndex> index(cells);
  return duase::wrap_edges(duase::mean_of_groups(*index, executor).view());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_training_half(const Rcpp::List& network, bool over_times, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  return duase::wrap_edges(duase::training_half(view, {view.shape, over_times}, executor).view());
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pattern_moments(SEXP cells, const std::vector<double>& exposure,
                               const Rcpp::List& directions, bool directed, bool held_out,
                               const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::XPtr<duase::CellIndex> index(cells);
  const duase::Comparison& comparison = index->comparison();
  const duase::Positions rows = duase::view_positions(directions);
  duase::require_intact(rows.nodes == static_cast<std::size_t>(comparison.partners) &&
                        rows.slices == static_cast<std::size_t>(comparison.strata) &&
                        (directed || comparison.nodes == comparison.partners));
  const duase::Directions table(rows);
  return wrap_moments(
      duase::pattern_moments(*index, {exposure, comparison}, table, directed, held_out, executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_volume_moments(const Rcpp::List& network, bool over_times,
                              const std::vector<double>& exposure, const Rcpp::List& runner) {
  using Merge = duase::CellIndex::Merge;
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const bool bipartite = network["bipartite"];
  duase::require_intact(bipartite || view.shape.senders == view.shape.receivers);
  const duase::Comparison comparison(view.shape, over_times);
  const duase::CellIndex pairs(view, comparison, executor,
                               bipartite ? Merge::kStrata : Merge::kStrataAndDirections);
  return wrap_moments(duase::volume_moments(pairs, {exposure, comparison}, executor));
}

// [[Rcpp::export(rng = false)]]
double cpp_slice_scatter(const Rcpp::List& rows) {
  return duase::slice_scatter(duase::view_positions(rows));
}

// `null` is the list that fitted_model() makes.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_fitted_scatter(const Rcpp::List& null, double first_seed, int count,
                                       const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::NumericVector left = null["left"];
  const Rcpp::NumericVector right = null["right"];
  const Rcpp::IntegerVector x = left.attr("dim");
  const Rcpp::IntegerVector y = right.attr("dim");
  if (x.size() != 3 || y.size() != 3 || x[1] != y[1] || count < 0) {
    throw duase::Error("The null model's left and right positions do not match.");
  }
  duase::SamplingOptions options;
  options.directed = null["directed"];
  options.loops = null["loops"];
  options.draws = null["draws"];
  options.clip = true;

  const duase::DotProductModel model({x[0], y[0], x[2], y[2]}, x[1], left.begin(), right.begin(),
                                     executor);
  const duase::Replicates replicates{x[1], null["over_times"],
                                     static_cast<std::uint64_t>(first_seed),
                                     static_cast<std::size_t>(count)};
  const duase::Sampler sampler(model, options, executor);
  const auto draw = [&](std::uint64_t seed, duase::Executor& nested) {
    return sampler.sample(seed, nested);
  };
  return duase::bootstrap_scatter(draw, replicates, executor);
}

// `null` is the list that shuffled_model() makes.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_shuffled_scatter(const Rcpp::List& null, double first_seed, int count,
                                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::List network = null["network"];
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::CellIndex index(view, {view.shape, null["over_times"]}, executor);
  const bool directed = network["directed"];
  const auto draw = [&](std::uint64_t seed, duase::Executor& nested) {
    return duase::shuffled_network(index, directed, seed, nested);
  };
  const duase::Replicates replicates{null["d"], false, static_cast<std::uint64_t>(first_seed),
                                     static_cast<std::size_t>(count)};
  return duase::bootstrap_scatter(draw, replicates, executor);
}
