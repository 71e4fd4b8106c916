#include "covariance/covariance.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "covariance/outer_sum.h"
#include "covariance/widening.h"

namespace duase {
namespace {

// With fewer slices than this, each is shared among tasks, by node.
constexpr std::size_t kFewestTasks = 4;
constexpr std::size_t kNodesPerPoll = 64;

// An edge, as one of its ends sees it.
struct Incidence {
  std::size_t far;  // the point at its other end
  double excess;    // its squared residual, less the square that a zero would have left
};

// The edges of some positions in one slice, gathered so that each sum is formed within the cache.
struct Incidences {
  std::vector<std::size_t> starts;
  Buffer<Incidence> edges;
  std::vector<double> squared_influences;
};

// How many of the requested positions have an edge, counted as far as it matters to Moments.
std::size_t count_positions(const SidePoints& own, const CovarianceRequest& request) {
  std::size_t count = 0;
  for (const int slice : request.slices) {
    for (const int node : request.nodes) {
      if (own.rows.find(node, slice) < own.size()) ++count;
      if (count > packed_size(own.d)) return count;
    }
  }
  return count;
}

class Calculator {
 public:
  Calculator(const FittedNetwork& fit, const CovarianceRequest& request, Executor& executor)
      : fit_(fit),
        own_(fit.own),
        other_(fit.other),
        request_(request),
        executor_(executor),
        own_weights_(weights(own_)),
        other_weights_(weights(other_)),
        moments_(other_, other_weights_, count_positions(own_, request), executor),
        places_(own_.nodes, request.nodes.size()) {
    for (std::size_t place = 0; place < request.nodes.size(); ++place) {
      places_[request.nodes[place]] = place;
    }
    if (request.widen) {
      widening_.emplace(fit, request.bipartite, own_weights_, other_weights_, executor);
      axes_ = widening_->axes();
    } else {
      for (std::size_t axis = 0; axis < own_.d; ++axis) {
        if (own_.inverse_values[axis] > 0) axes_.push_back(axis);
      }
    }
  }

  // Places [begin, end) of the requested nodes.
  void fill(std::size_t slice, std::size_t begin, std::size_t end, double* matrices) {
    const std::size_t d = own_.d;
    const auto [starts, edges, squared_influences] = gather(slice, begin, end);
    OuterSum sum(d);
    Workspace workspace;
    workspace.packed.resize(moments_.width());
    std::size_t inactive = 0;
    std::size_t unplaced = 0;
    std::size_t widened = 0;
    for (std::size_t place = begin; place < end; ++place) {
      if (place % kNodesPerPoll == 0) executor_.poll();
      double* matrix = matrices + place * d * d;
      const std::size_t at = place - begin;
      const std::size_t node = request_.nodes[place];
      const bool is_active = starts[at] < starts[at + 1];
      if (!is_active || (widening_ && widening_->is_unplaced(node))) {
        ++(is_active ? unplaced : inactive);
        std::fill_n(matrix, d * d, request_.missing);
        continue;
      }
      for (std::size_t edge = starts[at]; edge < starts[at + 1]; ++edge) {
        other_.prefetch(edges[std::min(edge + kPrefetchLead, starts.back() - 1)].far);
        sum.add(edges[edge].excess, other_.point(edges[edge].far));
      }
      sum.take_packed(workspace.packed.data());
      if (finish(own_.rows.find(request_.nodes[place], slice), squared_influences[at], workspace))
        ++widened;
      unpack(workspace.packed.data(), d, matrix);
      blank_other_axes(matrix);
    }
    inactive_ += inactive;
    unplaced_ += unplaced;
    widened_ += widened;
  }

  CovarianceNotes notes() const {
    if (!widening_) return {inactive_, 0, 0, axes_, {}, {}};
    return {inactive_, unplaced_, widened_, axes_, widening_->star_axes(), widening_->first_star()};
  }

 private:
  struct Workspace {
    std::vector<double> packed;
    std::vector<double> outer;
    std::vector<double> model;
    Widening::Workspace widening;
  };

  std::vector<double> weights(const SidePoints& side) const {
    return request_.widen ? leverage_weights(side) : std::vector<double>(side.size(), 1);
  }

  Incidences gather(std::size_t slice, std::size_t begin, std::size_t end) const {
    const auto for_each_wanted = [&](const auto& visit) {
      for_each_edge(fit_, own_, other_, slice, executor_,
                    [&](std::size_t near, std::size_t far, double value, double mean) {
                      const std::size_t place = places_[own_.rows.node(near)];
                      if (place >= begin && place < end) visit(place - begin, far, value, mean);
                    });
    };
    std::vector<std::size_t> next(end - begin + 1);
    for_each_wanted([&](std::size_t at, auto... /*edge*/) { ++next[at + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    Incidences found{next, Buffer<Incidence>(next.back()), std::vector<double>(end - begin)};
    for_each_wanted([&](std::size_t at, std::size_t far, double value, double mean) {
      const double weight = other_weights_[far];
      found.edges[next[at]++] = {far, weight * value * (value - 2 * mean)};
      const double influence = weight * other_.leverages[far] * (value - mean) * (value - mean);
      found.squared_influences[at] += influence * influence;
    });
    return found;
  }

  // Turns the packed sum over a position's edges into its covariance, and says if that is widened.
  bool finish(std::size_t index, double squared_influence, Workspace& workspace) const {
    const std::size_t d = own_.d;
    double* const matrix = workspace.packed.data();
    const double* y = own_.point(index);
    moments_.add_variances(y, 0, 1, matrix, workspace.outer);
    double influence = 0;
    for (std::size_t axis = 0; axis < d; ++axis) {
      // Where the fit is exact, the two sums cancel, and rounding can leave less than 0.
      double& variance = matrix[packed_diagonal(axis)];
      variance = std::max(variance, 0.0);
      influence += variance * own_.inverse_values[axis];
    }
    if (request_.variance != Variance::kRobust) prefer_model(y, matrix, workspace);
    for (std::size_t at = 0; at < packed_size(d); ++at) matrix[at] *= own_weights_[index];
    scale_both_sides(own_.inverse_values, matrix);

    // Kish's effective number. It is infinite if all the variance comes from absent edges.
    const double edges = std::max(1.0, influence * influence / squared_influence);
    return widening_ &&
           widening_->apply(own_.rows.node(index), y, edges, matrix, workspace.widening);
  }

  // The moments cannot clip p, so the model's matrix can be indefinite. The robust one then stays.
  void prefer_model(const double* y, double* matrix, Workspace& workspace) const {
    std::vector<double>& model = workspace.model;
    model.assign(moments_.width(), 0);
    const double squared = request_.variance == Variance::kBernoulli ? -1 : 0;
    moments_.add_variances(y, 1, squared, model.data(), workspace.outer);
    if (is_positive_definite(model.data(), axes_, workspace.widening.factor)) {
      std::copy(model.begin(), model.end(), matrix);
    }
  }

  void blank_other_axes(double* matrix) const {
    const std::size_t d = own_.d;
    if (axes_.size() == d) return;
    for (std::size_t axis = 0; axis < d; ++axis) {
      if (std::binary_search(axes_.begin(), axes_.end(), axis)) continue;
      for (std::size_t at = 0; at < d; ++at) {
        matrix[axis + d * at] = matrix[at + d * axis] = request_.missing;
      }
    }
  }

  const FittedNetwork& fit_;
  const SidePoints& own_;
  const SidePoints& other_;
  const CovarianceRequest& request_;
  Executor& executor_;
  std::vector<double> own_weights_;
  std::vector<double> other_weights_;
  Moments moments_;
  std::vector<std::size_t> places_;  // of each node in the request, or past its end
  std::optional<Widening> widening_;
  std::vector<std::size_t> axes_;
  std::atomic<std::size_t> inactive_{0};
  std::atomic<std::size_t> unplaced_{0};
  std::atomic<std::size_t> widened_{0};
};

}  // namespace

CovarianceNotes position_covariances(const FittedNetwork& fit, const CovarianceRequest& request,
                                     double* covariances, Executor& executor) {
  Calculator calculator(fit, request, executor);
  const std::size_t size = fit.own.d * fit.own.d;
  const std::size_t nodes = request.nodes.size();
  const std::size_t slices = request.slices.size();
  prefer_large_pages(covariances, nodes * slices * size * sizeof(double));
  const std::size_t parts = slices < kFewestTasks ? kFewestTasks : 1;
  executor.for_each(kWholeCall, slices * parts, [&](std::size_t task) {
    const std::size_t at = task / parts;
    const std::size_t part = task % parts;
    calculator.fill(request.slices[at], nodes * part / parts, nodes * (part + 1) / parts,
                    covariances + at * nodes * size);
  });
  return calculator.notes();
}

void mean_covariances(const FittedNetwork& fit, double* means, Executor& executor) {
  const SidePoints& own = fit.own;
  const SidePoints& other = fit.other;
  const std::size_t d = own.d;
  const double share = 1 / static_cast<double>(own.nodes);
  const std::vector<double> ones(other.size(), 1);
  const Moments moments(other, ones, Moments::kManyUses, executor);
  executor.for_each(own.slices, [&](std::size_t slice) {
    OuterSum sum(d);
    for (std::size_t index = own.rows.begin(slice); index < own.rows.end(slice); ++index) {
      if (own.leverages[index] > 0) sum.add(share, own.point(index));
    }
    std::vector<double> outer(packed_size(d));
    sum.take_packed(outer.data());
    const auto visit = [&](std::size_t /*near*/, std::size_t far, double value, double mean) {
      sum.add(share * value * (value - 2 * mean), other.point(far));
    };
    for_each_edge(fit, own, other, slice, executor, visit);
    std::vector<double> packed(moments.width());
    sum.take_packed(packed.data());
    moments.add_squared_means(outer.data(), packed.data());
    scale_both_sides(own.inverse_values, packed.data());
    unpack(packed.data(), d, means + slice * d * d);
  });
}

}  // namespace duase
