#include <algorithm>

#include "convert.h"
#include "core/buffer.h"
#include "groups/beliefs.h"
#include "groups/partitions.h"
#include "groups/partner_means.h"
#include "groups/taming.h"
#include "network/ranks.h"

using duase::require_intact;

namespace {

duase::Cloud read_cloud(const Rcpp::NumericMatrix& points, const Rcpp::NumericVector& weights) {
  require_intact(points.nrow() > 0 && points.ncol() > 0 && weights.size() == points.nrow());
  return {points.begin(), weights.begin(), static_cast<std::size_t>(points.nrow()), points.ncol()};
}

// One row for each group.
Rcpp::NumericMatrix wrap_centres(const duase::Centres& centres) {
  return duase::wrap_matrix(duase::transposed(centres.places));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_nested_partitions(const Rcpp::NumericMatrix& points,
                                 const Rcpp::NumericVector& weights, int most,
                                 const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  require_intact(most >= 1 && most <= points.nrow());
  const std::vector<duase::Partition> found =
      duase::nested_partitions(read_cloud(points, weights), most, executor);
  Rcpp::List partitions(most);
  for (int index = 0; index < most; ++index) {
    const duase::Partition& own = found[index];
    const Rcpp::IntegerVector labels =
        Rcpp::IntegerVector(own.labels.begin(), own.labels.end()) + 1;
    partitions[index] = Rcpp::List::create(Rcpp::_["labels"] = labels,
                                           Rcpp::_["centres"] = wrap_centres(own.centres),
                                           Rcpp::_["scatter"] = own.scatter);
  }
  return partitions;
}

// The `scatter` about the centres of groups, which are numbered from 1, and its typical `variance`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_group_spread(const Rcpp::NumericMatrix& points, const Rcpp::NumericVector& weights,
                            std::vector<int> labels, int groups) {
  const duase::Cloud cloud = read_cloud(points, weights);
  require_intact(labels.size() == cloud.size() && groups > 0);
  labels = duase::from_zero(labels, groups);
  const duase::Centres centres = duase::group_centres(cloud, labels, groups);
  return Rcpp::List::create(Rcpp::_["scatter"] = duase::group_scatter(cloud, labels, centres),
                            Rcpp::_["variance"] = duase::typical_variance(cloud, labels, centres));
}

// See follow_groups() in R/cluster-tracking.R.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_update_beliefs(const Rcpp::List& slice, const Rcpp::NumericMatrix& beliefs,
                              double switch_chance, double normal_excess, double most_log_odds) {
  const duase::Cloud cloud = read_cloud(slice["points"], slice["weights"]);
  require_intact(beliefs.nrow() == static_cast<int>(cloud.size()) && beliefs.ncol() > 0);
  const duase::Matrix before = duase::copy_matrix(beliefs);
  // Members that were sorted by this slice's own noise would pull its centres apart.
  const duase::SliceGroups groups =
      duase::slice_groups(cloud, duase::likeliest_groups(before), before.columns());
  const duase::Matrix after =
      duase::update_beliefs(cloud, before, {switch_chance, normal_excess, most_log_odds});
  return Rcpp::List::create(Rcpp::_["beliefs"] = duase::wrap_matrix(after),
                            Rcpp::_["centres"] = wrap_centres(groups.centres),
                            Rcpp::_["errors"] = groups.errors);
}

// The revised beliefs of each of the `steps` of follow_groups().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hindsight(const Rcpp::List& steps, int nodes, int groups, double switch_chance,
                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  require_intact(nodes > 0 && groups > 0);
  duase::Hindsight hindsight(nodes, groups, switch_chance);
  Rcpp::List revised(steps.size());
  for (R_xlen_t at = steps.size(); at-- > 0;) {
    executor.poll();
    const Rcpp::List step = steps[at];
    const std::vector<int> active = duase::from_zero(step["nodes"], nodes);
    duase::Matrix beliefs =
        duase::copy_matrix(step["beliefs"]).resized(static_cast<int>(active.size()), groups);
    hindsight.revise(active, beliefs);
    revised[at] = duase::wrap_matrix(beliefs);
  }
  return revised;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_partner_means(const Rcpp::List& network, bool by_time, const Rcpp::List& partners,
                             bool by_own_activity, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Shape& shape = view.shape;
  const duase::Positions rows = duase::view_positions(partners);
  const auto slices = static_cast<int>(rows.slices);
  require_intact(static_cast<int>(rows.nodes) == (by_time ? shape.senders : shape.receivers) &&
                 (slices == 1 || slices == (by_time ? shape.layers : shape.times)));
  std::vector<duase::PartnerMeans> means =
      duase::partner_means(view, by_time, rows, by_own_activity, executor);
  Rcpp::List wrapped(means.size());
  for (R_xlen_t at = 0; at < wrapped.size(); ++at) {
    const duase::PartnerMeans own = std::move(means[at]);
    wrapped[at] = Rcpp::List::create(Rcpp::_["nodes"] = own.nodes, Rcpp::_["weights"] = own.weights,
                                     Rcpp::_["points"] = duase::wrap_matrix(own.points));
  }
  return wrapped;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_modest_activity(const Rcpp::List& network, double cell_share,
                               const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::Activity activity =
      duase::modest_activity(duase::view_network(network, executor), cell_share, executor);
  return Rcpp::List::create(Rcpp::_["unit"] = activity.unit, Rcpp::_["from"] = activity.nodes.sent,
                            Rcpp::_["to"] = activity.nodes.received,
                            Rcpp::_["slices"] = activity.slices);
}

// `expected` has the fields that cpp_modest_activity() returns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_tame_by_activity(const Rcpp::List& network, const Rcpp::List& expected,
                                         const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  const duase::Activity activity{
      expected["unit"], {expected["from"], expected["to"]}, expected["slices"]};
  require_intact(view.weights != nullptr && activity.slices.size() == view.shape.slices() &&
                 static_cast<int>(activity.nodes.sent.size()) == view.shape.senders &&
                 static_cast<int>(activity.nodes.received.size()) == view.shape.receivers);
  Rcpp::NumericVector weights(Rcpp::no_init(static_cast<R_xlen_t>(view.edges())));
  duase::prefer_large_pages(weights.begin(), view.edges() * sizeof(double));
  duase::tame_by_activity(view, activity, executor, weights.begin());
  return weights;
}

// The `edges` with_mean_loops(), of which none is lighter than `least_share` of the median.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_with_mean_loops(const Rcpp::List& network, const std::vector<double>& others,
                               double least_share, const Rcpp::List& runner) {
  duase::Executor executor = duase::make_executor(runner);
  const duase::NetworkView view = duase::view_network(network, executor);
  require_intact(view.shape.senders == view.shape.receivers &&
                 static_cast<int>(others.size()) == view.shape.times);
  const double least = least_share * duase::median_size(view);
  return duase::wrap_edges(duase::with_mean_loops(view, others, least, executor).view());
}
