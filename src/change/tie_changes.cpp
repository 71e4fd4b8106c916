#include "change/tie_changes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "core/radix_sort.h"

namespace duase {
namespace {

// Means that differ by less than this share of their size differ by rounding alone.
constexpr double kRounding = 1e-10;

struct Entry {
  std::uint64_t tie;  // sender * receivers + receiver, from the first sender of its task
  double weight;
  int time;
};

// The edges of one layer from the senders [first, last), sorted by tie and time.
std::vector<Entry> gather(const NetworkView& network, int layer, int first, int last) {
  const std::uint64_t receivers = network.shape.receivers;
  std::vector<Entry> entries;
  for (int time = 0; time < network.shape.times; ++time) {
    const std::size_t slice = network.shape.slice(layer, time);
    const int* const from = network.from;
    std::size_t edge =
        std::upper_bound(from + network.begin(slice), from + network.end(slice), first) - from;
    for (; edge < network.end(slice) && network.sender(edge) < last; ++edge) {
      const std::uint64_t tie = (network.sender(edge) - first) * receivers + network.receiver(edge);
      entries.push_back({tie, network.weight(edge), time});
    }
  }
  std::vector<Entry> spare(entries.size());
  radix_sort(
      entries.size(), bits_for((last - first) * receivers),
      [&](std::size_t at) { return entries[at].tie; },
      [&](std::size_t at, std::size_t place) { spare[place] = entries[at]; },
      [&] { entries.swap(spare); });
  return entries;
}

struct Tally {
  std::array<int, kRoles> times{};
  std::array<double, kRoles> weights{};
  std::array<double, kRoles> roots{};
  int steps = 0;
  double squared_steps = 0;
};

class Tallier {
 public:
  explicit Tallier(const TieComparison& comparison)
      : comparison_(comparison), earlier_(comparison.roles.size() + 1), steps_(earlier_.size()) {
    for (std::size_t time = 0; time < comparison.roles.size(); ++time) {
      earlier_[time + 1] = earlier_[time];
      ++earlier_[time + 1][comparison.roles[time]];
      steps_[time + 1] = steps_[time] + static_cast<int>(is_step(time));
    }
  }

  // [entry, end) are the edges of the tie.
  Tally tally(int from, int to, const Entry* entry, const Entry* end) const {
    Tally tally;
    const Presence::Stays sending = comparison_.senders.of(from);
    const Presence::Stays receiving = comparison_.receivers.of(to);
    const Stay* sender = sending.first;
    const Stay* receiver = receiving.first;
    while (sender != sending.last && receiver != receiving.last) {
      const Stay both{std::max(sender->begin, receiver->begin),
                      std::min(sender->end, receiver->end)};
      if (both.begin < both.end) {
        while (entry != end && entry->time < both.begin) ++entry;
        const Entry* const first = entry;
        while (entry != end && entry->time < both.end) ++entry;
        add_stay(both, first, entry, tally);
      }
      ++(sender->end < receiver->end ? sender : receiver);
    }
    return tally;
  }

 private:
  // Whether a time has the role of the one before it.
  bool is_step(std::size_t time) const {
    return time > 0 && comparison_.roles[time] == comparison_.roles[time - 1];
  }

  void add_stay(Stay stay, const Entry* first, const Entry* last, Tally& tally) const {
    for (int role = 0; role < kRoles; ++role) {
      tally.times[role] += earlier_[stay.end][role] - earlier_[stay.begin][role];
    }
    tally.steps += steps_[stay.end] - steps_[stay.begin + 1];
    double previous = 0;
    for (const Entry* entry = first; entry != last; ++entry) {
      const int time = entry->time;
      const double scaled = entry->weight * comparison_.scales[time];
      const double root = std::copysign(std::sqrt(std::abs(scaled)), scaled);
      tally.weights[comparison_.roles[time]] += entry->weight;
      tally.roots[comparison_.roles[time]] += root;
      if (time > stay.begin && is_step(time)) {
        tally.squared_steps += (root - previous) * (root - previous);
      }
      const bool goes_on = entry + 1 != last && entry[1].time == time + 1;
      if (!goes_on && time + 1 < stay.end && is_step(time + 1)) tally.squared_steps += root * root;
      previous = goes_on ? root : 0;
    }
  }

  const TieComparison& comparison_;
  std::vector<std::array<int, kRoles>> earlier_;  // the times of each role before each time
  std::vector<int> steps_;                        // likewise
};

void add_if_changed(int from, int to, int layer, const Tally& tally, std::vector<TieChange>& ties) {
  const double before = tally.times[kBefore];
  const double after = tally.times[kAfter];
  if (before == 0 || after == 0) return;
  const double old_root = tally.roots[kBefore] / before;
  const double change = tally.roots[kAfter] / after - old_root;
  if (std::abs(change) <= kRounding * std::abs(old_root)) return;
  const double variance = tally.squared_steps / (2.0 * std::max(tally.steps, 1));
  ties.push_back({from + 1, to + 1, layer + 1, tally.weights[kBefore] / before,
                  tally.weights[kAfter] / after, change, variance / before + variance / after});
}

}  // namespace

std::vector<TieChange> tie_changes(const NetworkView& network, const TieComparison& comparison,
                                   Executor& executor) {
  const Shape& shape = network.shape;
  const Tallier tallier(comparison);
  const std::size_t parts = 1 + network.edges() / (kEdgesPerTask * shape.layers);
  std::vector<std::vector<TieChange>> found(parts * shape.layers);
  executor.for_each(kWholeCall, found.size(), [&](std::size_t task) {
    const int layer = static_cast<int>(task / parts);
    const int first = static_cast<int>(task % parts * shape.senders / parts);
    const int last = static_cast<int>((task % parts + 1) * shape.senders / parts);
    const std::vector<Entry> entries = gather(network, layer, first, last);
    const Entry* const end = entries.data() + entries.size();
    for (const Entry* entry = entries.data(); entry != end;) {
      const std::uint64_t tie = entry->tie;
      const Entry* const next = std::find_if(entry, end, [&](auto& at) { return at.tie != tie; });
      const int from = first + static_cast<int>(tie / shape.receivers);
      const int to = static_cast<int>(tie % shape.receivers);
      add_if_changed(from, to, layer, tallier.tally(from, to, entry, next), found[task]);
      entry = next;
    }
  });
  std::size_t count = 0;
  for (const auto& part : found) count += part.size();
  std::vector<TieChange> ties;
  ties.reserve(count);
  for (auto& part : found) {
    ties.insert(ties.end(), part.begin(), part.end());
    part = std::vector<TieChange>();
  }
  return ties;
}

}  // namespace duase
