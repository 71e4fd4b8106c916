#include <algorithm>

#include "change/tie_changes.h"
#include "convert.h"
#include "convert_presence.h"

// `roles` count from 1, and `senders` and `receivers` are runs.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tie_changes(const Rcpp::List& network, const std::vector<int>& roles,
                           const std::vector<double>& scales, SEXP senders, SEXP receivers,
                           const Rcpp::List& runner) {
  using duase::TieChange;
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Shape& shape = view.shape;
  duase::require_intact(static_cast<int>(roles.size()) == shape.times &&
                        scales.size() == roles.size());
  const duase::TieComparison comparison{
      duase::from_zero(roles, duase::kRoles), scales,
      duase::copy_presence(senders, shape.senders, shape.times),
      duase::copy_presence(receivers, shape.receivers, shape.times)};
  const std::vector<TieChange> ties = duase::tie_changes(view, comparison, executor);
  const auto count = static_cast<R_xlen_t>(ties.size());
  const auto column = [&](auto values, auto field) {
    std::transform(ties.begin(), ties.end(), values.begin(), [&](auto& tie) { return tie.*field; });
    return values;
  };
  using Rcpp::IntegerVector, Rcpp::NumericVector;
  return Rcpp::List::create(
      Rcpp::_["from"] = column(IntegerVector(count), &TieChange::from),
      Rcpp::_["to"] = column(IntegerVector(count), &TieChange::to),
      Rcpp::_["layer"] = column(IntegerVector(count), &TieChange::layer),
      Rcpp::_["before"] = column(NumericVector(count), &TieChange::before),
      Rcpp::_["after"] = column(NumericVector(count), &TieChange::after),
      Rcpp::_["change"] = column(NumericVector(count), &TieChange::change),
      Rcpp::_["variance"] = column(NumericVector(count), &TieChange::variance));
}
