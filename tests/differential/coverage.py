"""Says what share of the lines of jit/ the generated programs reach. The arguments go to differential.py."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build-coverage"
LEAST_PERCENT = 90


def main() -> int:
    for words in ["--preset", "coverage"], ["--build", "--preset", "coverage"]:
        subprocess.run(["cmake", *words], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    weft, counts = BUILD / "weft", BUILD / "counts.profdata"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-B", HERE / "differential.py", "--weft", weft, *sys.argv[1:]], check=True,
                       env=os.environ | {"LLVM_PROFILE_FILE": f"{folder}/%c%p.profraw"})
        subprocess.run(["llvm-profdata-19", "merge", "-o", counts, *Path(folder).iterdir()], check=True)

    # llvm-cov-19 show, with the same arguments, lists the lines.
    report = subprocess.run(["llvm-cov-19", "export", "--format=lcov", weft, f"--instr-profile={counts}"],
                            check=True, capture_output=True, text=True).stdout
    reached = total = 0
    for record in report.split("end_of_record")[:-1]:
        fields = dict(line.split(":", 1) for line in record.strip().splitlines())
        name = os.path.relpath(BUILD / fields["SF"], ROOT)
        if name.startswith("jit/"):
            print(f"{name:40} {fields['LH']:>4} of {fields['LF']:>4}")
            reached, total = reached + int(fields["LH"]), total + int(fields["LF"])
    print(f"jit/: {reached} of {total} lines, {100 * reached / total:.1f}%")
    return 0 if 100 * reached > LEAST_PERCENT * total else 1


if __name__ == "__main__":
    sys.exit(main())
