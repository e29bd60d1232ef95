#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own, which listens on loopback and ends with it.
# It needs Debian's slurmctld, slurmd, slurm-client and munge, and touches none of their files.
# usage: one_node_slurm.sh COMMAND...
set -euo pipefail
PATH=$PATH:/usr/sbin

directory=$(mktemp -d)
declare -a daemons=()
user=$(id -un)
export SLURM_CONF=$directory/slurm.conf

stop() {
    timeout 10 scancel --user "$user" 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$directory"
}
trap stop EXIT

# Ports below the range that the kernel hands out, and that nothing listens on.
declare -i port=$((20000 + $$ % 5000 * 2))
while grep -qE ":($(printf '%04X|%04X' $port $((port + 1)))) " /proc/net/tcp; do port+=2; done

cat >"$SLURM_CONF" <<END
ClusterName=gpulab
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=$port
SlurmdPort=$((port + 1))
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$directory/munge
StateSaveLocation=$directory
SlurmdSpoolDir=$directory/spool
SlurmctldPidFile=$directory/slurmctld.pid
SlurmdPidFile=$directory/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=16000 Gres=gpu:no_consume:1
PartitionName=short Nodes=localhost Default=YES
PartitionName=teaching Nodes=localhost
END
echo 'Name=gpu File=/dev/null' >"$directory/gres.conf"
echo 'CgroupPlugin=cgroup/v1' >"$directory/cgroup.conf"

chmod 755 "$directory"
(umask 077 && head -c 128 /dev/urandom >"$directory/key")
munged --foreground --force --key-file "$directory/key" --socket "$directory/munge" \
    --pid-file "$directory/munged.pid" --seed-file "$directory/seed" >"$directory/munged.log" 2>&1 &
daemons+=($!)
for _ in {1..100}; do [[ -S $directory/munge ]] || sleep 0.1; done
slurmctld -D >"$directory/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$directory/slurmd.log" 2>&1 &
daemons+=($!)

until [[ $(sinfo --noheader --partition short --format %t 2>/dev/null) == idle ]]; do
    ((SECONDS < 60)) || { tail "$directory"/*.log >&2 && false; }
    sleep 0.25
done
"$@"
