// The things that instances are made of, and share by import and export.
//
// Each is a cell in the heap. It derives from Realm, though it has no globals, because that is the kind of cell which
// needs no write barrier and may have a destructor.
#pragma once

#include "gc/charge.h"
#include "vm/stack/faults.h"
#include "vm/stack/runtime.h"
#include "vm/wasm/host.h"
#include "vm/wasm/language.h"
#include "vm/wasm/module.h"

namespace weft::wasm {

inline void visit_root(gc::RootVisitor& visitor, Value value) {
  if (value.is_cell()) visitor.root(value.as_cell());
}

class Stored : public Realm {
 public:
  enum class Sort : uint8_t { Module, Instance, Table, Memory, Global, Tag, System };

  template <class T>
  static T& create(Thread& thread, const Home& home) {
    need_language(*thread.runtime);
    T& stored = Realm::create<T>(*thread.runtime, kLanguage, Role::Other);
    stored.sort = T::kSort;
    stored.home = home;
    return stored;
  }
  template <class T>
  T* as() {
    return sort == T::kSort ? static_cast<T*>(this) : nullptr;
  }
  void visit_roots(gc::RootVisitor& visitor) const {
    visit_root(visitor, home.context);
    visit_root(visitor, handle);
  }

  Sort sort = Sort::Module;
  Home home;
  Value handle;  // The host's object for it, such as a WebAssembly.Memory. Nil until one is needed.
};

// Keeps a module for a script, and counts its memory.
class StoredModule : public Stored {
 public:
  static constexpr Sort kSort = Sort::Module;
  static StoredModule& create(Thread& thread, const Home& home, std::shared_ptr<const Module> module);

  std::shared_ptr<const Module> module;
  gc::Charge charge;
};

class Memory : public Stored {
 public:
  // The bytes. They are shared with the host's buffer, which may outlive the Memory.
  struct Block {
    GuardedRegion region;
    gc::Charge charge = {};
  };

  static constexpr Sort kSort = Sort::Memory;
  static Result<Memory*> create(Thread& thread, const Home& home, Limits limits);

  uint32_t pages() const { return static_cast<uint32_t>(size / kPageBytes); }
  bool grow(Thread& thread, uint32_t added_pages);  // False if it cannot.
  bool holds(uint64_t address, uint64_t count) const { return address <= size && count <= size - address; }
  bool is_guarded() const { return block->region.catches_faults(); }
  void visit_roots(gc::RootVisitor& visitor) const {
    Stored::visit_roots(visitor);
    visit_root(visitor, buffer);
  }

  uint8_t* data = nullptr;  // It never moves.
  uint64_t size = 0;
  std::optional<uint32_t> maximum;
  std::shared_ptr<Block> block;
  Value buffer;  // The host's view of the bytes, such as an ArrayBuffer.
};

class Table : public Stored {
 public:
  struct Element {
    static Element of(Value value, ValueType type);

    Value value;
    const Signature* signature = nullptr;  // Null unless it is a function, so one comparison checks an indirect call.
  };

  static constexpr Sort kSort = Sort::Table;
  static Result<Table*> create(Thread& thread, const Home& home, TableType type, Value initial);

  bool grow(Thread& thread, uint32_t added, Value value);  // False if it cannot.
  bool holds(uint64_t index, uint64_t count) const { return index + count <= size; }
  void visit_roots(gc::RootVisitor& visitor) const;

  Element* elements = nullptr;
  uint64_t size = 0;
  ValueType type = ValueType::FuncRef;
  std::optional<uint32_t> maximum;

 private:
  std::vector<Element> storage_;
  gc::Charge charge_;
};

// What the K[x] of a WasmFindCallee points to.
struct IndirectCall {
  const Table* table;
  const Signature* signature;
};

class Global : public Stored {
 public:
  static constexpr Sort kSort = Sort::Global;
  static Global& create(Thread& thread, const Home& home, GlobalType type);

  Value get() const { return is_reference(type.type) ? reference : Value(Tag::Integer, bits[0]); }
  void set(Value value) { is_reference(type.type) ? void(reference = value) : void(bits[0] = value.payload()); }
  void visit_roots(gc::RootVisitor& visitor) const {
    Stored::visit_roots(visitor);
    visit_root(visitor, reference);
  }

  GlobalType type{};
  uint64_t bits[2] = {};  // The second is for a vector.
  Value reference;
};

class ExceptionTag : public Stored {
 public:
  static constexpr Sort kSort = Sort::Tag;
  static ExceptionTag& create(Thread& thread, const Home& home, SignatureRef signature);
  static ExceptionTag& of(Userdata& exception) { return *static_cast<ExceptionTag*>(exception.held()); }
  static Result<Value> payload_of(Thread& thread, Userdata& exception, size_t index);  // As a value of its host's.

  Userdata& create_exception(Thread& thread, std::span<const Value> registers);

  SignatureRef signature;
  bool is_for_host_errors = false;  // Then its payload is the error itself.
};

}  // namespace weft::wasm
