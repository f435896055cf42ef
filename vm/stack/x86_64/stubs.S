// The two ways out of optimized code. Each pops the optimized frame and jumps to weft_resume_rebuilt, which takes the
// thread in r12 and returns to that frame's caller. No register but rbp is callee-saved there.
  .intel_syntax noprefix
  .text

// Called by a failed guard, whose values may be in any register.
  .globl weft_exit_stub
  .type weft_exit_stub, @function
weft_exit_stub:
  .set saved_bytes, 33 * 8  // An odd count of words realigns the stack.
  sub rsp, saved_bytes
  .set number, 0
  .irp register, rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15
    mov [rsp + number * 8], \register
    .set number, number + 1
  .endr
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movq qword ptr [rsp + (17 + \index) * 8], xmm\index
  .endr
  mov rdi, rsp
  mov rsi, rbp
  lea rdx, [rsp + saved_bytes + 8]
  call weft_rebuild_at_exit
  jmp .Lresume
  .size weft_exit_stub, . - weft_exit_stub

// Returned to, with a callee's two result words.
  .globl weft_return_stub
  .type weft_return_stub, @function
weft_return_stub:
  mov rdi, rax
  mov rsi, rdx
  call weft_deliver_results
.Lresume:
  mov r12, rax
  leave
  jmp weft_resume_rebuilt
  .size weft_return_stub, . - weft_return_stub

  .section .note.GNU-stack, "", @progbits
