# JupyterHub on a login node, with each student's server as a Slurm job.
# It needs the Python package batchspawner. docs/teaching.md has the steps.
import socket

import batchspawner  # noqa: F401  (the import adds the address at which a job reports its port)

c = get_config()  # noqa: F821

# Every node must see these two at the same paths.
environment = "/shared/jupyter"  # JupyterHub, JupyterLab, batchspawner and the kernel
data = "/shared/genebook/data"  # filled by: genebook fetch NOTEBOOK... --into DIR

c.JupyterHub.bind_url = "http://127.0.0.1:8000"  # behind a web server that speaks HTTPS
c.JupyterHub.hub_ip = socket.gethostname()  # a name of this node on the cluster's own network
c.PAMAuthenticator.allowed_groups = {"students", "instructors"}
c.PAMAuthenticator.admin_groups = {"instructors"}

c.JupyterHub.spawner_class = "batchspawner.SlurmSpawner"
c.SlurmSpawner.req_partition = "teaching"
c.SlurmSpawner.req_runtime = "04:00:00"
c.SlurmSpawner.req_nprocs = "2"
c.SlurmSpawner.req_memory = "2G"
c.SlurmSpawner.req_prologue = f'export PATH="{environment}/bin:$PATH"'

# The same share again, for a cluster that does not confine jobs to control groups.
c.Spawner.cpu_limit = 2.0
c.Spawner.mem_limit = "2G"

# Jupyter signs what a kernel publishes but does not hide it: over TCP, any user of the machine
# could listen to another's outputs. Socket files are open to their owner alone.
c.Spawner.args = ["--KernelManager.transport=ipc"]

c.Spawner.default_url = "/lab"
c.Spawner.start_timeout = 600  # the wait in the queue counts
c.Spawner.http_timeout = 300
c.Spawner.environment = {"GENEBOOK_DATA": data, "GENEBOOK_OFFLINE": "1"}
