# Sourced by the scripts beside it: makes .venv hold requirements/$needs.txt, and sets $python.
for candidate in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python ""; do
    if [ -z "$candidate" ]; then
        echo "beaconfield: Python 3.11 or later is needed, and none was found." >&2
        exit 1
    fi
    "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
done
"$candidate" "$root/scripts/make_venv.py" "$needs"
python="$root/.venv/bin/python"
