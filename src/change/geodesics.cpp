#include "change/geodesics.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <utility>

namespace duase {
namespace {

// Distances closer than this share of a point's largest differ by rounding alone.
constexpr double kTieTolerance = 1e-9;
constexpr std::size_t kPointsPerTask = 32;

using Link = std::pair<double, std::size_t>;  // a length, and the member that it leads to

constexpr std::size_t kWordBits = 64;

// The members that a point is joined to, a bit for each.
struct Neighbours {
  std::vector<std::uint64_t> bits;
  std::vector<std::size_t> words_in_use;
};

// Calls visit(member) for each neighbour whose bit is not set in `skipped`, which may be null.
template <typename Visit>
void for_each_neighbour(const Neighbours& neighbours, const std::uint64_t* skipped,
                        const Visit& visit) {
  for (const std::size_t word : neighbours.words_in_use) {
    std::uint64_t bits = neighbours.bits[word] & ~(skipped == nullptr ? 0 : skipped[word]);
    for (; bits != 0; bits &= bits - 1) visit(word * kWordBits + __builtin_ctzll(bits));
  }
}

// Dijkstra's algorithm. A straight link is never longer than two, so from each member it follows
// only the links that the point before it lacks. A jump in a series joins each point to half of
// all the others, and following every link would then take cubic time.
template <typename Distance>
void find_paths(const std::vector<Neighbours>& graph, std::size_t source, std::size_t members,
                const Distance& squared_distance, double* lengths) {
  std::fill_n(lengths, members, std::numeric_limits<double>::infinity());
  std::vector<std::size_t> previous(members);
  std::priority_queue<Link, std::vector<Link>, std::greater<>> frontier;
  const auto follow = [&](std::size_t from, double so_far, const std::uint64_t* skipped) {
    for_each_neighbour(graph[from], skipped, [&](std::size_t member) {
      const double slack = lengths[member] - so_far;
      const double squared = squared_distance(from, member);
      if (squared >= slack * std::abs(slack)) return;
      const double length = so_far + std::sqrt(squared);
      if (length >= lengths[member]) return;
      lengths[member] = length;
      previous[member] = from;
      frontier.emplace(length, member);
    });
  };
  follow(source, 0, nullptr);
  while (!frontier.empty()) {
    const auto [length, member] = frontier.top();
    frontier.pop();
    if (length == lengths[member]) follow(member, length, graph[previous[member]].bits.data());
  }
}

}  // namespace

NeighbourGraph::NeighbourGraph(const double* coordinates, std::size_t count, std::size_t members,
                               bool mutual, Executor& executor)
    : coordinates_(coordinates),
      count_(count),
      members_(members),
      mutual_(mutual),
      ranks_(members * count) {
  executor.for_ranges(count, kPointsPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<Link> others;
    for (std::size_t point = begin; point < end; ++point) {
      others.clear();
      for (std::size_t member = 0; member < members; ++member) {
        if (member != point)
          others.emplace_back(std::sqrt(squared_distance(point, member)), member);
      }
      std::sort(others.begin(), others.end());
      std::size_t nearer = 0;
      for (const auto& [length, member] : others) {
        while (others[nearer].first < length - kTieTolerance * others.back().first) ++nearer;
        ranks_[member + members * point] = static_cast<std::uint16_t>(nearer + 1);
      }
    }
  });
}

int NeighbourGraph::neighbours_to_join(std::size_t point, std::size_t member) const {
  const int outward = ranks_[member + members_ * point];
  if (point >= members_) return outward;
  const int inward = ranks_[point + members_ * member];
  return mutual_ ? std::max(outward, inward) : std::min(outward, inward);
}

// The dearest edge of a minimum spanning tree, by Prim's algorithm.
int NeighbourGraph::fewest_neighbours() const {
  std::vector<std::pair<int, std::size_t>> outside;
  for (std::size_t member = 1; member < members_; ++member) outside.emplace_back(INT_MAX, member);
  int fewest = 1;
  for (std::size_t joined = 0; !outside.empty(); outside.pop_back()) {
    for (auto& [cost, member] : outside) cost = std::min(cost, neighbours_to_join(joined, member));
    std::swap(*std::min_element(outside.begin(), outside.end()), outside.back());
    fewest = std::max(fewest, outside.back().first);
    joined = outside.back().second;
  }
  return fewest;
}

void NeighbourGraph::find_geodesics(int neighbours, const std::vector<int>& sources,
                                    Executor& executor, double* geodesics) const {
  // A member has rank 0 for itself, so its own link, of length 0, is among these.
  std::vector<Neighbours> graph(count_);
  executor.for_ranges(count_, kPointsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t point = begin; point < end; ++point) {
      Neighbours& own = graph[point];
      own.bits.resize(divide_up(members_, kWordBits));
      for (std::size_t member = 0; member < members_; ++member) {
        if (neighbours_to_join(point, member) > neighbours) continue;
        const std::size_t word = member / kWordBits;
        if (own.bits[word] == 0) own.words_in_use.push_back(word);
        own.bits[word] |= std::uint64_t{1} << (member % kWordBits);
      }
    }
  });
  const auto between = [this](std::size_t a, std::size_t b) { return squared_distance(a, b); };
  executor.for_each(kWholeCall, sources.size(), [&](std::size_t source) {
    double* const lengths = geodesics + count_ * source;
    find_paths(graph, sources[source], members_, between, lengths);
    for (std::size_t point = members_; point < count_; ++point) {
      lengths[point] = std::numeric_limits<double>::infinity();
      for_each_neighbour(graph[point], nullptr, [&](std::size_t member) {
        const double length = lengths[member] + std::sqrt(squared_distance(point, member));
        lengths[point] = std::min(lengths[point], length);
      });
    }
  });
}

}  // namespace duase
