#include "equality/shuffle.h"

#include <algorithm>
#include <boost/random/uniform_int_distribution.hpp>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include "sampling/cell_law.h"

namespace duase {
namespace {

// Draws distinct groups, in time that follows their number.
class Deck {
 public:
  explicit Deck(int groups) : cards_(groups) { std::iota(cards_.begin(), cards_.end(), 0); }

  template <typename Visit>
  void deal(std::size_t count, std::uint64_t seed, const Visit& visit) {
    Engine engine(seed);
    for (std::size_t card = 0; card < count; ++card) {
      picks_.push_back(
          boost::random::uniform_int_distribution<std::size_t>(card, cards_.size() - 1)(engine));
      std::swap(cards_[card], cards_[picks_.back()]);
      visit(cards_[card]);
    }
    // The same seed must deal the same groups again.
    for (; !picks_.empty(); picks_.pop_back()) {
      std::swap(cards_[picks_.size() - 1], cards_[picks_.back()]);
    }
  }

 private:
  std::vector<int> cards_;
  std::vector<std::size_t> picks_;
};

}  // namespace

Network shuffled_network(const CellIndex& index, bool directed, std::uint64_t seed,
                         Executor& executor) {
  const Comparison& comparison = index.comparison();
  const Shape shape{comparison.nodes, comparison.partners, comparison.groups, comparison.strata};
  Deck deck(comparison.groups);
  std::vector<std::uint32_t> slices;
  std::vector<std::size_t> next(shape.slices() + 1);
  for (int node = 0; node < comparison.nodes; ++node) {
    executor.poll();
    index.for_each_cell(node, [&](const CellIndex::Cell& cell) {
      std::pair ends(node, cell.partner);
      if (!directed && cell.partner < node) std::swap(ends.first, ends.second);
      std::uint64_t key = seed;
      for (const int part : {ends.first, ends.second, cell.stratum}) key = scrambled(key) + part;
      deck.deal(cell.end - cell.begin, key, [&](int group) {
        slices.push_back(static_cast<std::uint32_t>(shape.slice(group, cell.stratum)));
        ++next[slices.back() + 1];
      });
    });
  }
  std::partial_sum(next.begin(), next.end(), next.begin());

  Network network{shape, std::vector<double>(next.begin(), next.end()),
                  std::vector<int>(slices.size()), std::vector<int>(slices.size()),
                  std::vector<double>(slices.size())};
  const std::uint32_t* slice = slices.data();
  for (int node = 0; node < comparison.nodes; ++node) {
    index.for_each_cell(node, [&](const CellIndex::Cell& cell) {
      for (const auto* value = cell.begin; value != cell.end; ++value) {
        const std::size_t edge = next[*slice++]++;
        network.from[edge] = node + 1;
        network.to[edge] = cell.partner + 1;
        network.weights[edge] = value->weight;
      }
    });
  }
  const auto is_one = [](double weight) { return weight == 1; };
  if (std::all_of(network.weights.begin(), network.weights.end(), is_one)) network.weights.clear();
  return network;
}

}  // namespace duase
