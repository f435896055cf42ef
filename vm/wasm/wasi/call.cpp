#include "vm/wasm/wasi/call.h"

#include <algorithm>
#include <climits>

namespace weft::wasm::wasi {
namespace {

// WASI's number for an error is its index here.
// clang-format off
constexpr int kErrors[] = {
    0, E2BIG, EACCES, EADDRINUSE, EADDRNOTAVAIL, EAFNOSUPPORT, EAGAIN, EALREADY, EBADF, EBADMSG, EBUSY, ECANCELED,
    ECHILD, ECONNABORTED, ECONNREFUSED, ECONNRESET, EDEADLK, EDESTADDRREQ, EDOM, EDQUOT, EEXIST, EFAULT, EFBIG,
    EHOSTUNREACH, EIDRM, EILSEQ, EINPROGRESS, EINTR, EINVAL, EIO, EISCONN, EISDIR, ELOOP, EMFILE, EMLINK, EMSGSIZE,
    EMULTIHOP, ENAMETOOLONG, ENETDOWN, ENETRESET, ENETUNREACH, ENFILE, ENOBUFS, ENODEV, ENOENT, ENOEXEC, ENOLCK,
    ENOLINK, ENOMEM, ENOMSG, ENOPROTOOPT, ENOSPC, ENOSYS, ENOTCONN, ENOTDIR, ENOTEMPTY, ENOTRECOVERABLE, ENOTSOCK,
    ENOTSUP, ENOTTY, ENXIO, EOVERFLOW, EOWNERDEAD, EPERM, EPIPE, EPROTO, EPROTONOSUPPORT, EPROTOTYPE, ERANGE, EROFS,
    ESPIPE, ESRCH, ESTALE, ETIMEDOUT, ETXTBSY, EXDEV, kNotCapable};
// clang-format on

// A standard stream may be a folder too, but nobody has granted that.
void take_folder(Call& call, Path& path) {
  OpenFile* folder = nullptr;
  take(call, folder);
  if (folder != nullptr && !folder->owned) call.error = ENOTDIR;
  if (folder != nullptr) path.folder = folder->number;
}

}  // namespace

uint16_t guest_error_for(int error) {
  const int* found = std::ranges::find(kErrors, error);
  return static_cast<uint16_t>((found != std::end(kErrors) ? found : std::ranges::find(kErrors, EIO)) - kErrors);
}

void take(Call& call, OpenFile*& file) {
  if ((file = call.file_at(static_cast<uint32_t>(call.next()))) == nullptr) call.error = EBADF;
}

void take(Call& call, std::string& text) {
  Bytes bytes{};
  take(call, bytes);
  if (bytes.count >= PATH_MAX) call.error = ENAMETOOLONG;
  if (call.error == 0) text.assign(reinterpret_cast<const char*>(bytes.bytes), bytes.count);
  if (text.find('\0') != std::string::npos) call.error = EINVAL;
}

void take(Call& call, Path& path) {
  take_folder(call, path);
  take(call, path.text);
}

void take(Call& call, PathWithFlags& path) {
  take_folder(call, path);
  path.follows_link = (call.next() & 1) != 0;
  take(call, path.text);
}

}  // namespace weft::wasm::wasi
