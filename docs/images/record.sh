#!/usr/bin/env bash
# Films typing.gif, for the README. It needs xdotool and ffmpeg. Run it twice, so that the kernels are cached:
#
#     xvfb-run -s "-screen 0 1366x768x24" docs/images/record.sh build/spinodal
set -euo pipefail

scratch=$(mktemp -d)
XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch "$1" spinodal --set view.speed=60 \
    --set 'grid.size=[128,128]' --set 'grid.length=[128,128]' &
window=$!
trap 'kill $window; rm -r "$scratch"' EXIT
xdotool mousemove 250 230
sleep 14

ffmpeg -v error -f x11grab -framerate 7 -video_size 1358x720 -t 13 -i "$DISPLAY" -codec:v ffv1 "$scratch/film.mkv" &
camera=$!
xdotool sleep 1 mousemove 200 156 click 1 sleep 0.6 key End
xdotool type --delay 150 ' - decay * c / 25'
xdotool sleep 1.8 key ctrl+Return sleep 4 mousemove 150 446 mousedown 1
for x in $(seq 150 6 228); do xdotool mousemove "$x" 446 sleep 0.1; done
xdotool mouseup 1
wait $camera

ffmpeg -v error -y -i "$scratch/film.mkv" -filter_complex \
    'scale=1086:-1:flags=lanczos,split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none' \
    "$(dirname "$0")/typing.gif"
