#include "convert.h"
#include "core/error.h"
#include "equality/bootstrap.h"
#include "equality/comparison.h"
#include "equality/moments.h"
#include "sampling/dot_product_model.h"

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
Rcpp::List cpp_shuffle_moments(SEXP cells, const Rcpp::NumericVector& positions,
                               const std::vector<double>& scales, bool directed, bool held_out,
                               const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const Rcpp::XPtr<duase::CellIndex> index(cells);
  const duase::Comparison& comparison = index->comparison();
  const double expected =
      static_cast<double>(scales.size()) * comparison.partners * comparison.strata;
  if (scales.empty() || static_cast<double>(positions.size()) != expected ||
      (!directed && comparison.nodes != comparison.partners)) {
    throw duase::Error("The network's fields were edited. Build it again with as_multiplex().");
  }
  const duase::ShuffleMoments moments =
      duase::shuffle_moments(*index, {positions.begin(), scales}, directed, held_out, executor);
  return Rcpp::List::create(Rcpp::_["statistic"] = moments.statistic,
                            Rcpp::_["mean"] = moments.mean, Rcpp::_["variance"] = moments.variance,
                            Rcpp::_["third_bound"] = moments.third_bound);
}

// [[Rcpp::export(rng = false)]]
double cpp_slice_scatter(const std::vector<double>& positions, int slices) {
  duase::require_intact(slices > 0 && positions.size() % slices == 0);
  return duase::slice_scatter(positions, slices);
}

// `null` is the list that null_model() makes.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_bootstrap_scatter(const Rcpp::List& null, double first_seed, int count,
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
  if (Rcpp::as<bool>(null["counts"])) options.family = duase::Family::kPoisson;
  options.directed = null["directed"];
  options.loops = null["loops"];
  options.draws = null["draws"];
  options.clip = true;

  const duase::DotProductModel model({x[0], y[0], x[2], y[2]}, x[1], left.begin(), right.begin(),
                                     executor);
  const duase::Replicates replicates{x[1], null["over_times"],
                                     static_cast<std::uint64_t>(first_seed),
                                     static_cast<std::size_t>(count)};
  return duase::bootstrap_scatter(duase::Sampler(model, options, executor), replicates, executor);
}
