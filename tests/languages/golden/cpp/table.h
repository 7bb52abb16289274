#ifndef TABLE_H
#define TABLE_H
#include <vector>

extern "C" {
void table_open(void);
}

namespace store::disk {
class Entry;
using Entries = std::vector<Entry*>;
template <typename T> using Owned = std::unique_ptr<Entry>;
enum class Mode : char { kRead, kWrite };

template <typename Key, int kSize = (1 << 2)>
class EXPORT Table final : public Base<Key, int>, private io::Closer {
  Q_OBJECT

 public:
  explicit Table(int size = 1) : size_{size}, cache_(nullptr) {}
  virtual ~Table() = default;
  Table& operator=(const Table&) = delete;
  bool operator()(Key a, Key b) const { return a < b; }
  explicit operator bool() const;
  [[nodiscard]] auto Find(const Key& key,
                          std::map<int, int> hints = {}) const -> Entry*;
  void Flush() LOCKS_EXCLUDED(mutex_);
  friend void Swap(Table&, Table&);

 private:
  struct Rep {
    Entry* first;
  };
  std::function<void(int)> callback_;
  std::unique_ptr<Cache> cache_ GUARDED_BY(mutex_);
  Entries entries_;
  int size_ = 0;
};
}  // namespace store::disk
#endif
