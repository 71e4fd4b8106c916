#include "embedding/absences.h"

#include <algorithm>
#include <numeric>

#include "core/simd.h"

namespace duase {
namespace {

constexpr std::size_t kSendersPerTask = 256;
constexpr std::size_t kNumbersTogether = 2048;
// Each part of the senders has totals of its own for every time, so it must have many more gaps.
constexpr std::size_t kGapsPerTimeAndPart = 16;
constexpr std::size_t kMostParts = 8;

std::size_t whole_pairs(std::size_t size) { return size + size % 2; }

// Calls kernel(first, pairs) on stretches of an even `size`, which are short enough for registers.
template <typename Kernel>
DUASE_INLINE inline void in_stretches(std::size_t size, const Kernel& kernel) {
  std::size_t first = 0;
  for (; first + 8 <= size; first += 8) kernel(first, std::integral_constant<std::size_t, 4>());
  for (; first < size; first += 2) kernel(first, std::integral_constant<std::size_t, 1>());
}

// What running totals of `size` numbers for each time gain over the gaps.
void sum_over_gaps(const Presence::Stays& gaps, const double* before, std::size_t size,
                   double* total) {
  in_stretches(size, [&](std::size_t first, auto pairs) DUASE_INLINE {
    Vector<2> sums[pairs] = {};
    for (const Stay& gap : gaps) {
#pragma GCC unroll 4
      for (std::size_t pair = 0; pair < decltype(pairs)::value; ++pair) {
        Vector<2> at_begin;
        Vector<2> at_end;
        load(at_begin, before + size * gap.begin + first + 2 * pair);
        load(at_end, before + size * gap.end + first + 2 * pair);
        sums[pair] += at_end - at_begin;
      }
    }
    store(sums, total + first);
  });
}

// The reverse: the steps that make running totals hold `terms` during the gaps.
void add_over_gaps(const Presence::Stays& gaps, const double* terms, std::size_t size,
                   double* steps) {
  in_stretches(size, [&](std::size_t first, auto pairs) DUASE_INLINE {
    Vector<2> own[pairs];
    load(own, terms + first);
    for (const Stay gap : gaps) {
#pragma GCC unroll 4
      for (std::size_t pair = 0; pair < decltype(pairs)::value; ++pair) {
        add_to(steps + size * gap.begin + first + 2 * pair, own[pair]);
        add_to(steps + size * gap.end + first + 2 * pair, -own[pair]);
      }
    }
  });
}

}  // namespace

Absences::Absences(const Presence& senders, const ActiveSides& active)
    : away_{{0}, {}}, starts_{std::vector<std::size_t>{0}, active[kRight].starts} {
  const ActiveSet& columns = active[kRight];
  for (const Side side : {kLeft, kRight}) {
    rows_[side].resize(active[side].size());
    std::iota(rows_[side].begin(), rows_[side].end(), 0);
  }
  const auto sender = [&](std::uint32_t row) { return active[kLeft].ids[row] % senders.nodes(); };
  std::vector<std::uint32_t>& rows = rows_[kLeft];
  std::stable_sort(rows.begin(), rows.end(), [&](auto a, auto b) { return sender(a) < sender(b); });
  away_.stays.reserve(senders.stays.size() + senders.nodes());
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const std::size_t node = sender(rows[place]);
    if (place + 1 < rows.size() && sender(rows[place + 1]) == node) continue;
    starts_[kLeft].push_back(place + 1);
    const auto add_gap = [&](int begin, int end) {
      if (columns.starts[begin] < columns.starts[end]) away_.stays.push_back({begin, end});
    };
    int since = 0;
    for (const Stay& stay : senders.of(node)) {
      add_gap(since, stay.begin);
      since = stay.end;
    }
    add_gap(since, columns.blocks);
    away_.starts.push_back(away_.stays.size());
  }
}

void Absences::sum_onto(Side side, std::size_t size, const Add& add, const Use& use,
                        Executor& executor) const {
  side == kLeft ? sum_onto_senders(whole_pairs(size), add, use, executor)
                : sum_onto_times(whole_pairs(size), add, use, executor);
}

void Absences::sum_onto_senders(std::size_t size, const Add& add, const Use& use,
                                Executor& executor) const {
  std::vector<double> before(size * (times() + 1));
  executor.for_each(
      times(), [&](std::size_t time) { add(rows_of(kRight, time), &before[size * (time + 1)]); });
  for (std::size_t index = size; index < before.size(); ++index) {
    before[index] += before[index - size];
  }
  executor.for_ranges(away_.nodes(), kSendersPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<double> total(size);
    for (std::size_t node = begin; node < end; ++node) {
      sum_over_gaps(away_.of(node), before.data(), size, total.data());
      use(rows_of(kLeft, node), total.data());
    }
  });
}

void Absences::sum_onto_times(std::size_t size, const Add& add, const Use& use,
                              Executor& executor) const {
  const std::size_t parts =
      std::clamp<std::size_t>(away_.stays.size() / (kGapsPerTimeAndPart * times()), 1, kMostParts);
  std::vector<std::vector<double>> steps(parts, std::vector<double>(size * (times() + 1)));
  executor.for_each(parts, [&](std::size_t part) {
    // Many senders at a time: a sum that is read as soon as it is written has to be waited for.
    const std::size_t together = divide_up(kNumbersTogether, size);
    std::vector<double> own(size * together);
    const std::size_t end = away_.nodes() * (part + 1) / parts;
    for (std::size_t first = away_.nodes() * part / parts; first < end; first += together) {
      executor.poll();
      const std::size_t count = std::min(together, end - first);
      std::fill_n(own.begin(), size * count, 0.0);
      for (std::size_t at = 0; at < count; ++at) {
        if (away_.starts[first + at] == away_.starts[first + at + 1]) continue;
        add(rows_of(kLeft, first + at), &own[size * at]);
      }
      for (std::size_t at = 0; at < count; ++at) {
        add_over_gaps(away_.of(first + at), &own[size * at], size, steps[part].data());
      }
    }
  });
  std::vector<double>& totals = steps[0];
  for (std::size_t part = 1; part < parts; ++part) {
    std::transform(totals.begin(), totals.end(), steps[part].begin(), totals.begin(),
                   std::plus<>());
  }
  for (std::size_t index = size; index < totals.size(); ++index) {
    totals[index] += totals[index - size];
  }
  executor.for_each(times(),
                    [&](std::size_t time) { use(rows_of(kRight, time), &totals[size * time]); });
}

}  // namespace duase
