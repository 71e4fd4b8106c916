#include "groups/partitions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace duase {
namespace {

constexpr int kLloydSteps = 10;

// Two clusters, each named by one of its points, and the scatter that joining them adds.
struct Merge {
  std::size_t one;
  std::size_t other;
  double cost;
};

// Ward's merges, cheapest first. A chain of nearest neighbours ends in two clusters that are each
// other's nearest, and those can be merged whatever happens elsewhere.
std::vector<Merge> ward_merges(Cloud clusters, Executor& executor) {
  std::vector<std::size_t> names(clusters.size());
  std::iota(names.begin(), names.end(), 0);
  std::vector<double> distances(clusters.padded_size());
  const std::vector<int> only{0};
  Matrix centre(clusters.d(), 1);
  std::vector<std::size_t> chain;
  std::vector<bool> is_chained(clusters.size());
  std::vector<Merge> merges;
  while (clusters.size() > 1) {
    executor.poll();
    if (chain.empty()) chain.push_back(0);
    const std::size_t tip = chain.back();
    is_chained[tip] = true;
    for (int axis = 0; axis < clusters.d(); ++axis) centre(axis, 0) = clusters.at(tip, axis);
    clusters.squared_distances(centre, only, distances.data());
    const double own = clusters.weight(tip);
    const auto cost = [&](std::size_t other) {
      return distances[other] * (own * clusters.weight(other) / (own + clusters.weight(other)));
    };
    // Ties go to the cluster before, and no earlier one is tried, so the chain never loops.
    std::size_t nearest = chain.size() > 1 ? chain[chain.size() - 2] : tip == 0 ? 1 : 0;
    double least = cost(nearest);
    for (std::size_t other = 0; other < clusters.size(); ++other) {
      if (cost(other) < least && !is_chained[other]) least = cost(nearest = other);
    }
    if (!is_chained[nearest]) {
      chain.push_back(nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    merges.push_back({names[tip], names[nearest], least});
    const auto [kept, lost] = std::minmax(tip, nearest);
    const std::size_t last = clusters.size() - 1;
    clusters.merge(kept, lost);
    names[lost] = names[last];
    is_chained[kept] = is_chained[lost] = false;
    is_chained[lost] = static_cast<bool>(is_chained[last]);
    std::replace(chain.begin(), chain.end(), last, lost);
  }
  std::stable_sort(merges.begin(), merges.end(),
                   [](const Merge& a, const Merge& b) { return a.cost < b.cost; });
  return merges;
}

std::vector<int> cut_tree(const std::vector<Merge>& merges, std::size_t groups) {
  const std::size_t count = merges.size() + 1;
  // Each cluster's root is its first point.
  std::vector<std::size_t> parents(count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::size_t point) {
    while (parents[point] != point) point = parents[point] = parents[parents[point]];
    return point;
  };
  for (std::size_t step = 0; step + groups < count; ++step) {
    const std::size_t one = root(merges[step].one);
    const std::size_t other = root(merges[step].other);
    parents[std::max(one, other)] = std::min(one, other);
  }
  std::vector<int> labels(count);
  int used = 0;
  for (std::size_t point = 0; point < count; ++point) {
    labels[point] = root(point) == point ? used++ : labels[root(point)];
  }
  return labels;
}

// Lloyd's algorithm, stopped before it would empty a group.
Partition settle_groups(const Cloud& cloud, std::vector<int> labels, int groups) {
  Centres centres = group_centres(cloud, labels, groups);
  const std::size_t stride = cloud.padded_size();
  std::vector<double> distances(stride * groups);
  std::vector<int> moved(groups);
  std::iota(moved.begin(), moved.end(), 0);
  for (int step = 0; step < kLloydSteps; ++step) {
    cloud.squared_distances(centres.places, moved, distances.data());
    std::vector<int> nearest(cloud.size());
    std::vector<double> least(distances.data(), distances.data() + stride);
    for (int group = 1; group < groups; ++group) {
      const double* own = &distances[group * stride];
      for (std::size_t point = 0; point < cloud.size(); ++point) {
        if (own[point] >= least[point]) continue;
        least[point] = own[point];
        nearest[point] = group;
      }
    }
    std::vector<bool> has_members(groups);
    std::vector<bool> has_moved(groups);
    for (std::size_t point = 0; point < cloud.size(); ++point) {
      has_members[nearest[point]] = true;
      if (nearest[point] != labels[point])
        has_moved[nearest[point]] = has_moved[labels[point]] = true;
    }
    moved.clear();
    for (int group = 0; group < groups; ++group) {
      if (has_moved[group]) moved.push_back(group);
    }
    if (moved.empty() || std::count(has_members.begin(), has_members.end(), false) > 0) break;
    labels = std::move(nearest);
    centres = group_centres(cloud, labels, groups);
  }
  const double scatter = group_scatter(cloud, labels, centres);
  return {std::move(labels), std::move(centres), scatter};
}

}  // namespace

std::vector<Partition> nested_partitions(const Cloud& cloud, int most, Executor& executor) {
  const std::vector<Merge> merges = ward_merges(cloud, executor);
  std::vector<Partition> partitions(most);
  executor.for_each(most, [&](std::size_t index) {
    partitions[index] =
        settle_groups(cloud, cut_tree(merges, index + 1), static_cast<int>(index + 1));
  });
  return partitions;
}

}  // namespace duase
