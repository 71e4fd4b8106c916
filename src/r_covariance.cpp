#include <algorithm>
#include <cmath>
#include <numeric>

#include "convert.h"
#include "covariance/covariance.h"

using duase::from_zero;
using duase::require_intact;
using duase::view_positions;

namespace {

duase::SidePoints view_side(const Rcpp::List& fit, const duase::Shape& shape, bool is_left,
                            duase::Executor& executor) {
  const duase::Positions rows = view_positions(fit[is_left ? "left" : "right"]);
  const auto inverses = Rcpp::as<std::vector<double>>(fit["inverse_values"]);
  require_intact(static_cast<int>(rows.nodes) == (is_left ? shape.senders : shape.receivers) &&
                 static_cast<int>(rows.slices) == (is_left ? shape.layers : shape.times) &&
                 static_cast<int>(inverses.size()) == rows.d);
  duase::SidePoints side(rows, is_left, inverses, executor);
  // Singular vectors have length 1.
  const double total = std::accumulate(side.leverages.begin(), side.leverages.end(), 0.0);
  const auto rank =
      std::count_if(inverses.begin(), inverses.end(), [](double inverse) { return inverse > 0; });
  require_intact(std::abs(total - static_cast<double>(rank)) < 1e-3);
  return side;
}

// `fit` is what fitted_network() returns.
duase::FittedNetwork view_fit(const Rcpp::List& fit, bool over_layers, duase::Executor& executor) {
  const duase::NetworkView network = duase::view_network(fit["network"], executor);
  return {network, view_side(fit, network.shape, over_layers, executor),
          view_side(fit, network.shape, !over_layers, executor), executor};
}

Rcpp::IntegerVector from_one(const std::vector<std::size_t>& indices) {
  return Rcpp::IntegerVector(indices.begin(), indices.end()) + 1;
}

}  // namespace

// `names` are the result's dimnames, set here because R would copy it to set them.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_covariances(const Rcpp::List& fit, bool over_layers, const std::vector<int>& nodes,
                           const std::vector<int>& slices, const std::string& type, bool widen,
                           const Rcpp::List& names, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::FittedNetwork view = view_fit(fit, over_layers, executor);
  const Rcpp::List network = fit["network"];
  duase::CovarianceRequest request{from_zero(nodes, view.own.nodes),
                                   from_zero(slices, view.own.slices),
                                   duase::Variance::kRobust,
                                   widen,
                                   Rcpp::as<bool>(network["bipartite"]),
                                   NA_REAL};
  if (type == "bernoulli") request.variance = duase::Variance::kBernoulli;
  if (type == "poisson") request.variance = duase::Variance::kPoisson;

  const auto d = static_cast<R_xlen_t>(view.own.d);
  const auto node_count = static_cast<R_xlen_t>(nodes.size());
  const auto slice_count = static_cast<R_xlen_t>(slices.size());
  Rcpp::NumericVector covariances(Rcpp::no_init(d * d * node_count * slice_count));
  covariances.attr("dim") = std::vector<R_xlen_t>{d, d, node_count, slice_count};
  covariances.attr("dimnames") = names;
  const duase::CovarianceNotes notes =
      duase::position_covariances(view, request, covariances.begin(), executor);
  const duase::FirstStar star = notes.first_star.value_or(duase::FirstStar());
  return Rcpp::List::create(
      Rcpp::_["covariances"] = covariances, Rcpp::_["clear"] = from_one(notes.axes),
      Rcpp::_["stars"] = from_one(notes.star_axes), Rcpp::_["hub"] = from_one({star.node}),
      Rcpp::_["first_star"] = from_one({star.axis}),
      Rcpp::_["inactive"] = static_cast<double>(notes.inactive),
      Rcpp::_["unplaced"] = static_cast<double>(notes.unplaced),
      Rcpp::_["widened"] = static_cast<double>(notes.widened));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_mean_covariances(const Rcpp::List& fit, bool over_layers,
                                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::FittedNetwork view = view_fit(fit, over_layers, executor);
  Rcpp::NumericVector means(Rcpp::Dimension(view.own.d, view.own.d, view.own.slices));
  duase::mean_covariances(view, means.begin(), executor);
  return means;
}
