# JupyterHub for a class on one machine. docs/teaching.md has the steps.
c = get_config()  # noqa: F821

# Passwords cross this port, so it stays on loopback, behind a web server that speaks HTTPS.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Students log in with their accounts on the machine, and each server runs as its student.
c.PAMAuthenticator.allowed_groups = {"students", "instructors"}
c.PAMAuthenticator.admin_groups = {"instructors"}

c.Spawner.default_url = "/lab"

# Jupyter signs what a kernel publishes but does not hide it: over TCP, any user of the machine
# could listen to another's outputs. Socket files are open to their owner alone.
c.Spawner.args = ["--KernelManager.transport=ipc"]

# A class logs in all at once, and each Jupyter server takes a few seconds of a core to start.
c.Spawner.start_timeout = 300
c.Spawner.http_timeout = 300

# These reach each kernel as MEM_LIMIT and CPU_LIMIT, which genebook heeds.
# The default spawner does not enforce them on other programs.
c.Spawner.mem_limit = "2G"
c.Spawner.cpu_limit = 1.0

c.Spawner.environment = {
    # Filled by: genebook fetch NOTEBOOK... --into /srv/genebook/data
    "GENEBOOK_DATA": "/srv/genebook/data",
    # Remove this to let students download studies of their own choice.
    "GENEBOOK_OFFLINE": "1",
}
