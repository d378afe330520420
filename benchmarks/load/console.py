"""An experimenter's console without a browser, over Streamlit's own protocol."""

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.load.site import Site
from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access
from study_protocol.study import wall_clock


async def open_results(at: Site) -> None:
    """Open the first page and then the results, which makes the report, and download the export."""
    [invited] = invite(at.study, Access.EXPERIMENTER, wall_clock())
    async with aiohttp.ClientSession(at.address, cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
        (await http.get(f"/join/{invited.token}")).release()
        async with http.ws_connect("/staff/_stcore/stream", protocols=["streamlit"], max_msg_size=0) as socket:

            async def answers_to(asked: BackMsg, last: str) -> list[ForwardMsg]:
                await socket.send_bytes(asked.SerializeToString())
                told = [ForwardMsg.FromString(await socket.receive_bytes())]
                while told[-1].WhichOneof("type") != last:
                    told.append(ForwardMsg.FromString(await socket.receive_bytes()))
                return told

            session = ""
            for page in ("", "results"):
                (opening := BackMsg()).rerun_script.page_name = page
                told = await answers_to(opening, "script_finished")
                session = session or "".join(each.new_session.initialize.session_id for each in told)
            button = next(it for each in told if (it := each.delta.new_element.download_button).deferred_file_id)
            request = (click := BackMsg()).backend_operation_request
            request.request_id, request.deferred_file.file_id = "export", button.deferred_file_id
            request.session_id = session
            made = (await answers_to(click, "backend_operation_response"))[-1].backend_operation_response
            assert made.deferred_file.url, made.error_msg
